#include "workloads/stack/model/generate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/host.hpp"
#include "workloads/stack/model/dice.hpp"
#include "workloads/stack/model/sky.hpp"

namespace warpscope::stack {
namespace {

struct Range {
  double low = -1000;
  double high = 1000;

  [[nodiscard]] double at(double share) const { return low + (high - low) * share; }
};

// All of an integer type.
Range range_of(Type type) {
  if (type.real()) return {};
  const double low = -static_cast<double>(bias(type));
  return {low, low + std::ldexp(1, 8 * type.bytes) - 1};
}

// Columns of several kinds, each of which breaks some careless sort or sum.
double awkward_value(std::uint64_t kind, Type type, Range range, Dice& dice) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double sign = dice.one_in(2) ? 1 : -1;
  const double plain = range.at(dice.uniform());
  switch (type.real() ? kind % 12 : kind % 5) {
    case 0:  // ties, at the very top
      return range.high - std::floor(3 * dice.uniform());
    case 1:  // outliers
      return dice.one_in(6) ? plain : range.at(0.6 + 0.01 * dice.normal());
    case 2: return sign > 0 ? range.high : range.low;
    case 5: return dice.one_in(3) ? std::copysign(NAN, sign) : plain;
    case 6: return dice.one_in(30) ? plain : std::copysign(NAN, sign);
    case 7: return dice.one_in(4) ? sign * infinity : plain;
    case 8: return sign * 0.0;
    case 9:  // their sum is too large for a float32
      return 3e38 * dice.uniform();
    default: return plain;
  }
}

class RowMaker {
 public:
  explicit RowMaker(const Recipe& recipe) : recipe_(recipe) {}

  // Rows come frame by frame, from frame 0 on.
  std::span<const double> row(Index y, int z) {
    Dice dice(recipe_.seed, y, z);
    if (recipe_.scene == "sky") {
      if (z == 0) sky_.shine(y, light_);
      sky_.expose(y, z, light_, values_);
      if (recipe_.type.bytes == 1) {
        for (double& value : values_) value = range_.at(value / 4000);
      }
    } else if (recipe_.scene == "noise") {
      for (double& value : values_) value = range_.at(dice.uniform());
    } else {
      Dice kinds(~recipe_.seed, y, 0);
      for (double& value : values_) value = awkward_value(kinds.bits(), recipe_.type, range_, dice);
    }
    return values_;
  }

 private:
  const Recipe& recipe_;
  Range range_ = range_of(recipe_.type);
  Sky sky_{recipe_.size, recipe_.seed};
  std::vector<double> light_ = std::vector<double>(recipe_.size.width);
  std::vector<double> values_ = light_;
};

}  // namespace

Cube generate(const Recipe& recipe, const std::stop_token& stop) {
  Shape shape{recipe.size.height, recipe.size.width};
  shape.insert(shape.begin() + recipe.axis, recipe.depth);
  Cube cube(recipe.type, shape);
  const ColumnLayout layout = layout_of(shape, recipe.axis);
  const Index step = recipe.axis == 2 ? recipe.depth : 1;

  parallel_ranges(recipe.size.height, (1 << 16) / (recipe.size.width * recipe.depth), [&](Index begin, Index end) {
    RowMaker maker(recipe);
    for (Index y = begin; y < end; ++y) {
      if (stop.stop_requested()) throw BadInput("generating was cancelled");
      for (int z = 0; z < recipe.depth; ++z) {
        const std::span<const double> row = maker.row(y, z);
        with_type(recipe.type, [&]<class T>(T) {
          T* const first = cube.values.data<T>() + layout.start(y * recipe.size.width) + z * layout.stride;
          for (Index x = 0; x < recipe.size.width; ++x) first[x * step] = static_cast<T>(row[x]);
        });
      }
    }
  });
  return cube;
}

}  // namespace warpscope::stack
