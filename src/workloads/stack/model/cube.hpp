#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/files/npy.hpp"
#include "core/random.hpp"
#include "engine/data/memory.hpp"
#include "workloads/stack/model/batch.hpp"
#include "workloads/stack/model/metadata.hpp"

namespace warpscope::stack {

// Lengths in C order: the axes of the planes if there are several, then frames, rows and columns, and then channels if
// a point has more than one.
using Shape = std::vector<Index>;

Index count_of(const Shape& shape);
std::string to_text(const Shape& shape);  // 5×256×256
ColumnLayout layout_of(const Shape& shape, int axis);

const std::vector<ElementType>& all_types();

// Whether a point's channels are red, green and blue, perhaps with alpha.
constexpr bool is_colour(Index channels) { return channels == 3 || channels == 4; }

constexpr int key_bytes(ElementType type) { return type.bytes == 8 ? 8 : 4; }

// Calls `visit` with a Key32 or a Key64, whichever is the key of `type`, so that a generic lambda can deduce it.
template <class Visit>
void with_key(ElementType type, const Visit& visit) {
  if (type.bytes == 8) {
    visit(Key64{});
  } else {
    visit(Key32{});
  }
}

// Calls `visit` with a value of the C++ type that `type` describes.
template <class Visit>
void with_type(ElementType type, const Visit& visit) {
  if (type.real()) return type.bytes == 4 ? visit(float{}) : visit(double{});
  const bool is_signed = type.kind == ElementType::Kind::integer;
  if (type.bytes == 1) return is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
  if (type.bytes == 2) return is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
  return is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
}

// The index of value `i` of a sample, which has `taken` of an array's `count` values.
HOST_DEVICE inline Index sampled_index(Index i, Index taken, Index count) {
  return taken == count ? i : static_cast<Index>(scramble(i) % count);
}

// A sorted sample of the finite values of each channel, since channels differ widely in brightness. The channels of a
// colour picture share one.
using ChannelSamples = std::vector<std::vector<double>>;

// The whole input, on the host.
struct Cube {
  ElementType type;
  Shape shape;
  Memory values;
  std::vector<double> sample;  // a sorted random sample of the finite values
  ChannelSamples channel_samples;
  Planes planes;
  Metadata metadata;
  Origin origin;

  // Allocates the values, and leaves them unwritten. Throws MachineError if they do not fit in memory.
  Cube(ElementType value_type, Shape lengths);

  // Fills the samples. Call it after the values and `planes` are written.
  void take_samples();
  // Parts a sample of the input or of a result, which has `count` values in all.
  [[nodiscard]] ChannelSamples by_channel(const std::vector<double>& taken, Index count) const;
};

}  // namespace warpscope::stack
