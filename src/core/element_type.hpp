#pragma once

#include "core/host_device.hpp"

// NVRTC reads this file, and has no standard headers.
namespace warpscope {

// The type of an array's elements: in a file, in a run's field, or among a kernel's arguments.
struct ElementType {
  // The letters are NumPy's, which has none for `bit`.
  enum class Kind : char { bit = 0, boolean = 'b', integer = 'i', unsigned_integer = 'u', real = 'f', complex = 'c' };

  Kind kind = Kind::real;
  // The size of a whole element, which for a complex number includes both parts. It is 0 for a bit.
  int bytes = 4;

  HOST_DEVICE static constexpr ElementType bit() { return {Kind::bit, 0}; }
  HOST_DEVICE static constexpr ElementType u8() { return {Kind::unsigned_integer, 1}; }
  HOST_DEVICE static constexpr ElementType i32() { return {Kind::integer, 4}; }
  HOST_DEVICE static constexpr ElementType f32() { return {Kind::real, 4}; }
  HOST_DEVICE static constexpr ElementType f64() { return {Kind::real, 8}; }

  [[nodiscard]] HOST_DEVICE constexpr bool real() const { return kind == Kind::real; }
  friend bool operator==(const ElementType&, const ElementType&) = default;
};

}  // namespace warpscope
