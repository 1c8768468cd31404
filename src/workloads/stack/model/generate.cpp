#include "workloads/stack/model/generate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/random.hpp"
#include "workloads/stack/model/sky.hpp"

namespace warpscope::stack {
namespace {

struct Range {
  double low = -1000;
  double high = 1000;

  [[nodiscard]] double at(double share) const { return low + (high - low) * share; }
};

// The range of generated values: the whole range of an integer type, or ±1000 for floating point.
Range range_of(ElementType type) {
  if (type.real()) return {};
  const double low = -static_cast<double>(bias(type));
  return {low, low + std::ldexp(1, 8 * type.bytes) - 1};
}

// Returns a value for a column of the given kind. Each kind is meant to break some careless sort or sum.
double awkward_value(std::uint64_t kind, ElementType type, Range range, RandomSequence& random) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double sign = random.one_in(2) ? 1 : -1;
  const double plain = range.at(random.uniform());
  switch (type.real() ? kind % 12 : kind % 5) {
    case 0:  // ties at the top of the range
      return range.high - std::floor(3 * random.uniform());
    case 1:  // outliers
      return random.one_in(6) ? plain : range.at(0.6 + 0.01 * random.normal());
    case 2: return sign > 0 ? range.high : range.low;
    case 5: return random.one_in(3) ? std::copysign(NAN, sign) : plain;
    case 6: return random.one_in(30) ? plain : std::copysign(NAN, sign);
    case 7: return random.one_in(4) ? sign * infinity : plain;
    case 8: return sign * 0.0;
    case 9:  // values whose sum overflows a float32
      return 3e38 * random.uniform();
    default: return plain;
  }
}

class RowMaker {
 public:
  explicit RowMaker(const Recipe& recipe) : recipe_(recipe) {}

  // Returns row `y` of frame `z`. For each row, call it with z = 0 first, which computes what the frames share.
  std::span<const double> row(Index y, int z) {
    RandomSequence random(RandomStream(recipe_.seed).substream(y).substream(z));
    if (recipe_.generator == "sky") {
      if (z == 0) sky_.true_light(y, light_);
      sky_.expose(y, z, light_, values_);
      if (recipe_.type.bytes == 1) {
        for (double& value : values_) value = range_.at(value / 4000);
      }
    } else if (recipe_.generator == "noise") {
      for (double& value : values_) value = range_.at(random.uniform());
    } else {
      RandomSequence kinds(RandomStream(~recipe_.seed).substream(y).substream(0));
      for (double& value : values_) value = awkward_value(kinds.bits(), recipe_.type, range_, random);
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
  const Index x_stride = recipe.axis == 2 ? recipe.depth : 1;

  parallel_ranges(recipe.size.height, (1 << 16) / (recipe.size.width * recipe.depth), [&](Index begin, Index end) {
    RowMaker maker(recipe);
    for (Index y = begin; y < end; ++y) {
      if (stop.stop_requested()) throw BadInput("generating was cancelled");
      for (int z = 0; z < recipe.depth; ++z) {
        const std::span<const double> row = maker.row(y, z);
        with_type(recipe.type, [&]<class T>(T) {
          T* const first = cube.values.data<T>() + layout.start(y * recipe.size.width) + z * layout.stride;
          for (Index x = 0; x < recipe.size.width; ++x) first[x * x_stride] = static_cast<T>(row[x]);
        });
      }
    }
  });
  return cube;
}

}  // namespace warpscope::stack
