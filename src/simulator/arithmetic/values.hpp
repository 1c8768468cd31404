#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#include "ptx/type.hpp"

// The C++ types that stand for PTX's, and the modifiers that an operation on them may read.
namespace warpscope::simulator::arithmetic {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
__extension__ using u128 = unsigned __int128;
__extension__ using s128 = __int128;
enum class Half : u16 {};
enum class HalfPair : u32 {};
enum class Carry : bool {};  // the flag of add.cc and addc, which is not written as an operand

// A 64-bit value as it lies in two rows. Address arithmetic is several times faster if it does not join the words.
template <class T>
struct Words {
  u32 low;
  u32 high;
};

template <class T>
constexpr int bits_in = 8 * sizeof(T);

// clang-format off
template <class T> inline constexpr ptx::Type type_of = ptx::Type::opaque;
template <> inline constexpr ptx::Type type_of<bool> = ptx::Type::pred;
template <> inline constexpr ptx::Type type_of<Carry> = ptx::Type::pred;
template <> inline constexpr ptx::Type type_of<u8> = ptx::Type::u8;
template <> inline constexpr ptx::Type type_of<u16> = ptx::Type::u16;
template <> inline constexpr ptx::Type type_of<u32> = ptx::Type::u32;
template <> inline constexpr ptx::Type type_of<u64> = ptx::Type::u64;
template <> inline constexpr ptx::Type type_of<u128> = ptx::Type::b128;
template <> inline constexpr ptx::Type type_of<s8> = ptx::Type::s8;
template <> inline constexpr ptx::Type type_of<s16> = ptx::Type::s16;
template <> inline constexpr ptx::Type type_of<s32> = ptx::Type::s32;
template <> inline constexpr ptx::Type type_of<s64> = ptx::Type::s64;
template <> inline constexpr ptx::Type type_of<Half> = ptx::Type::f16;
template <> inline constexpr ptx::Type type_of<HalfPair> = ptx::Type::f16x2;
template <> inline constexpr ptx::Type type_of<float> = ptx::Type::f32;
template <> inline constexpr ptx::Type type_of<double> = ptx::Type::f64;
template <class T> inline constexpr ptx::Type type_of<Words<T>> = type_of<T>;
// clang-format on

// The value that the low bits of a word hold.
template <class T, class Word>
T from_bits(Word word) {
  if constexpr (std::same_as<T, float>) {
    return std::bit_cast<float>(static_cast<u32>(word));
  } else if constexpr (std::same_as<T, double>) {
    return std::bit_cast<double>(word);
  } else if constexpr (std::is_enum_v<T>) {
    return T{static_cast<std::underlying_type_t<T>>(word)};
  } else {
    return static_cast<T>(word);
  }
}

// The word that a register holds for a value. It has at least 32 bits.
template <class T>
auto to_bits(T value) {
  if constexpr (type_of<T> == ptx::Type::pred) {
    return value != T{} ? ~0U : 0U;
  } else if constexpr (sizeof(T) < 4) {
    return static_cast<u32>(value);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<u32>(value);
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<u64>(value);
  } else {
    return value;
  }
}

// An instruction's modifiers. With none of them it rounds to nearest.
struct Options {
  enum Flag : u32 {
    towards_zero = 1 << 0,
    downwards = 1 << 1,
    upwards = 1 << 2,
    to_integer = 1 << 3,
    flush = 1 << 4,
    saturate = 1 << 5,
    negate_product = 1 << 6,
    negate_addend = 1 << 7,
    // The relations for which a comparison holds, and how it is joined with a predicate.
    less = 1 << 8,
    equal = 1 << 9,
    greater = 1 << 10,
    unordered = 1 << 11,
    with_or = 1 << 12,
    with_xor = 1 << 13,
  };

  u32 bits = 0;

  // An operation that serves many types is told them here.
  static Options for_types(ptx::Type result, ptx::Type source) {
    return {static_cast<u32>(result) << 16 | static_cast<u32>(source) << 24};
  }
  [[nodiscard]] ptx::Type result_type() const { return static_cast<ptx::Type>(bits >> 16 & 255); }
  [[nodiscard]] ptx::Type source_type() const { return static_cast<ptx::Type>(bits >> 24); }

  [[nodiscard]] bool has(u32 flags) const { return (bits & flags) != 0; }
  // All ones or 0, for loops that must not branch.
  [[nodiscard]] u32 mask(Flag flag) const { return 0 - (bits / flag & 1); }
};

}  // namespace warpscope::simulator::arithmetic
