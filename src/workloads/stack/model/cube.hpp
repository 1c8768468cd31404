#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/files/npy.hpp"
#include "engine/data/memory.hpp"
#include "workloads/stack/model/batch.hpp"

namespace warpscope::stack {

// Lengths in C order: frames, rows and columns, and then channels if there is more than one.
using Shape = std::vector<Index>;

Index count_of(const Shape& shape);
std::string to_text(const Shape& shape);  // 5×256×256
ColumnLayout layout_of(const Shape& shape, int axis);

const std::vector<ElementType>& all_types();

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

// The whole input, on the host.
struct Cube {
  ElementType type;
  Shape shape;
  Memory values;
  std::vector<double> sample;  // a sorted random sample of the finite values
  std::vector<std::string> warnings;

  // Allocates the values, and leaves them unwritten. Throws MachineError if they do not fit in memory.
  Cube(ElementType value_type, Shape lengths);

  // Fills `sample`. Call it after the values are written.
  void take_sample();
};

}  // namespace warpscope::stack
