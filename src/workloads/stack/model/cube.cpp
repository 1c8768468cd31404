#include "workloads/stack/model/cube.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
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

void Cube::take_samples() {
  const Index count = count_of(shape);
  const Index taken = std::min<Index>(count, 1 << 15);
  for (Index i = 0; i < taken; ++i) sample.push_back(load_number(values.data(), type, sampled_index(i, taken, count)));
  channel_samples = by_channel(sample, count);
  std::erase_if(sample, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(sample);
}

ChannelSamples Cube::by_channel(const std::vector<double>& taken, Index count) const {
  const Index plane_values = count / planes.count();
  const bool interleaved = shape.size() > planes.axes().size() + 3 && !is_colour(shape.back());
  const Index point_channels = interleaved ? shape.back() : 1;
  ChannelSamples samples(planes.channels * point_channels);
  for (Index i = 0; i < std::ssize(taken); ++i) {
    const Index index = sampled_index(i, std::ssize(taken), count);
    const Index channel = index / plane_values % planes.channels * point_channels + index % point_channels;
    if (std::isfinite(taken[i])) samples[channel].push_back(taken[i]);
  }
  for (std::vector<double>& each : samples) std::ranges::sort(each);
  return samples;
}

}  // namespace warpscope::stack
