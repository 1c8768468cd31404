#pragma once

// Every value becomes an unsigned key that sorts as the value should, with NaN of either sign last. So one sort with
// plain min and max serves all eight types, and changes no bit of any value.
//
// NVRTC compiles this file too, so it must include no standard header.

#include "core/element_type.hpp"

namespace warpscope::stack {

using Index = long;
using Key32 = unsigned;       // for values of up to four bytes
using Key64 = unsigned long;  // for float64

// The key that pads a column to a fixed length. No key is larger, so the padding sorts to the end.
template <class Key>
constexpr Key padding = ~Key{0};

template <class Key>
constexpr Key top_bit = Key{1} << (8 * sizeof(Key) - 1);

// The number of bit patterns of each sign that are NaN.
template <class Key>
constexpr Key nan_patterns = (Key{1} << (sizeof(Key) == 4 ? 23 : 52)) - 1;

// The offset that takes an integer type's lowest value to 0.
HOST_DEVICE constexpr Key32 bias(ElementType type) {
  return type.kind == ElementType::Kind::integer ? 1U << (8 * type.bytes - 1) : 0;
}

template <class Key>
HOST_DEVICE constexpr Key to_key(ElementType type, Key bits) {
  if (sizeof(Key) == 4 && !type.real()) return bits ^ bias(type);
  // Flipping all the bits of a negative float, and the sign bit of a positive one, gives keys in the floats' order, but
  // with the negative NaNs first. The subtraction wraps those NaNs round to the end.
  const Key negative = 0 - bits / top_bit<Key>;
  return (bits ^ (negative | top_bit<Key>)) - nan_patterns<Key>;
}

template <class Key>
HOST_DEVICE constexpr Key to_bits(ElementType type, Key key) {
  if (sizeof(Key) == 4 && !type.real()) return key ^ bias(type);
  const Key flipped = key + nan_patterns<Key>;
  const Key positive = 0 - flipped / top_bit<Key>;
  return flipped ^ (~positive | top_bit<Key>);
}

// Returns the value of a key. A double holds the values of every type exactly.
template <class Key>
HOST_DEVICE double to_number(ElementType type, Key key) {
  if constexpr (sizeof(Key) == 8) {
    return __builtin_bit_cast(double, to_bits(type, key));
  } else {
    if (type.real()) return __builtin_bit_cast(float, to_bits(type, key));
    return static_cast<double>(key) - bias(type);
  }
}

template <class Key>
HOST_DEVICE constexpr bool is_nan(ElementType type, Key key) {
  return type.real() && key > padding<Key> - 2 * nan_patterns<Key>;
}

template <class Key>
HOST_DEVICE Key load_key(const void* array, ElementType type, Index index) {
  if (sizeof(Key) == 8 || type.bytes == 4) return to_key(type, static_cast<const Key*>(array)[index]);
  if (type.bytes == 2) return static_cast<const unsigned short*>(array)[index] ^ bias(type);
  return static_cast<const unsigned char*>(array)[index] ^ bias(type);
}

template <class Bits>
HOST_DEVICE void store_bits(void* array, ElementType type, Index index, Bits bits) {
  if (sizeof(Bits) == 8 && type.bytes == 8) {
    static_cast<Key64*>(array)[index] = bits;
  } else if (type.bytes == 4) {
    static_cast<Key32*>(array)[index] = static_cast<Key32>(bits);
  } else if (type.bytes == 2) {
    static_cast<unsigned short*>(array)[index] = static_cast<unsigned short>(bits);
  } else {
    static_cast<unsigned char*>(array)[index] = static_cast<unsigned char>(bits);
  }
}

HOST_DEVICE inline double load_number(const void* array, ElementType type, Index index) {
  if (type.bytes == 8) return static_cast<const double*>(array)[index];
  return to_number(type, load_key<Key32>(array, type, index));
}

}  // namespace warpscope::stack
