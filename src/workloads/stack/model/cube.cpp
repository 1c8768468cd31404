#include "workloads/stack/model/cube.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/random.hpp"
#include "engine/model/availability.hpp"

namespace warpscope::stack {

Index count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies<>());
}

std::string to_text(const Shape& shape) { return fmt::to_string(fmt::join(shape, "×")); }

ColumnLayout layout_of(const Shape& shape, int axis) {
  return {count_of({shape.begin() + axis + 1, shape.end()}), static_cast<int>(shape.at(axis))};
}

const std::vector<ElementType>& all_types() {
  using enum ElementType::Kind;
  static const std::vector<ElementType> all{{unsigned_integer, 1},
                                            {integer, 1},
                                            {unsigned_integer, 2},
                                            {integer, 2},
                                            {unsigned_integer, 4},
                                            {integer, 4},
                                            {real, 4},
                                            {real, 8}};
  return all;
}

Cube::Cube(ElementType value_type, Shape lengths) : type(value_type), shape(std::move(lengths)) {
  double bytes = type.bytes;
  for (const Index length : shape) bytes *= static_cast<double>(length);
  if (const std::string reason = shortage(Where::host, bytes); !reason.empty()) {
    throw MachineError(fmt::format("a stack of {} {} values {}", to_text(shape), name_of(type), reason));
  }
  values = Memory(Where::host, count_of(shape) * type.bytes);
}

void Cube::take_sample() {
  constexpr Index most = 1 << 15;
  const Index count = count_of(shape);
  for (Index i = 0; i < std::min(count, most); ++i) {
    const double value = load_number(values.data(), type, count <= most ? i : static_cast<Index>(scramble(i) % count));
    if (std::isfinite(value)) sample.push_back(value);
  }
  std::ranges::sort(sample);
}

}  // namespace warpscope::stack
