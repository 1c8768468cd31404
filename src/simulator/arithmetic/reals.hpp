#pragma once

#include "simulator/arithmetic/values.hpp"

// How a card reads and writes floating-point values: halves, .ftz, .sat and NaNs. All of it is free of branches.
namespace warpscope::simulator::arithmetic {

constexpr u32 float_nan = 0x7fffffff;
constexpr u16 half_nan = 0x7fff;
constexpr u64 double_nan = 0xfff8'0000'0000'0000;  // from an invalid operation, such as 0 / 0

inline Half low_half(HalfPair pair) { return from_bits<Half>(to_bits(pair)); }
inline Half high_half(HalfPair pair) { return from_bits<Half>(to_bits(pair) >> 16); }
inline HalfPair pair_of(Half low, Half high) { return HalfPair{to_bits(low) | to_bits(high) << 16}; }

inline float to_float(Half half) {
  const u32 magnitude = to_bits(half) & 0x7fff;
  const u32 subnormal = to_bits(static_cast<float>(static_cast<s32>(magnitude)) * 0x1p-24F);
  const u32 normal = (magnitude << 13) + ((magnitude >= 0x7c00 ? 255 - 31 : 127 - 15) << 23);
  return from_bits<float>((magnitude < 0x400 ? subnormal : normal) | (to_bits(half) & 0x8000) << 16);
}

// Rounds in the host's mode.
inline Half to_half(double value) {
  // A sum with this number has its last bit where the half has.
  const double binade = std::clamp(from_bits<double>(to_bits(value) & 0x7ffULL << 52), 0x1p-14, 0x1p16);
  const double shifter = std::copysign(binade * 0x1p42, value);
  // Scaled so, a float overflows where a half does, to infinity or to the largest number as the mode demands.
  const float scaled = std::abs(static_cast<float>((value + shifter - shifter) * 0x1p112));
  const auto subnormal = static_cast<u32>(static_cast<s32>(std::min(scaled * 0x1p-88F, 1024.0F)));
  const u32 magnitude = scaled < 0x1p98F ? subnormal : (to_bits(scaled) >> 13) - ((255 - 31) << 10);
  const u32 sign = to_bits(static_cast<float>(value)) >> 16 & 0x8000;
  return from_bits<Half>(std::isnan(scaled) ? half_nan : sign | magnitude);
}

// .ftz turns a subnormal into a zero of the same sign.
inline float flushed(Options options, float value) {
  const u32 dropped = (to_bits(value) & 0x7f800000) == 0 ? options.mask(Options::flush) >> 1 : 0;
  return from_bits<float>(to_bits(value) & ~dropped);
}
inline Half flushed(Options options, Half value) {
  const u32 dropped = (to_bits(value) & 0x7c00) == 0 ? options.mask(Options::flush) >> 17 : 0;
  return from_bits<Half>(to_bits(value) & ~dropped);
}

// .sat clamps to [0, 1], and turns a NaN into 0.
template <std::floating_point T>
T saturated(Options options, T value) {
  const T clamped = std::min(value > 0 ? value : 0, T{1});
  return options.has(Options::saturate) ? clamped : value;
}

inline double quieted(double nan) { return from_bits<double>(to_bits(nan) | 1ULL << 51); }

// An operand as the host computes with it. Halves become doubles, in which their sums and products round only once.
inline float operand(Options options, float value) { return flushed(options, value); }
inline double operand(Options options, Half value) { return to_float(flushed(options, value)); }
inline double operand(Options, double value) { return value; }

// What the card writes for a result of type T.
template <std::same_as<float> T>
T result(Options options, float value) {
  const float finished = flushed(options, saturated(options, value));
  return std::isnan(finished) ? from_bits<float>(float_nan) : finished;
}

// .ftz flushes a result that is subnormal when rounded to full precision, even if its own coarser rounding gives the
// smallest normal number. Twice the result has that precision.
struct WithTwice {
  float value;
  float twice;
};
inline WithTwice with_twice(float value, float twice) { return {value, twice}; }
inline double with_twice(double value, double) { return value; }

template <std::same_as<float> T>
T result(Options options, WithTwice rounded) {
  const bool is_tiny = std::abs(rounded.value) == 0x1p-126F && std::abs(rounded.twice) < 0x1p-125F;
  const u32 dropped = is_tiny ? options.mask(Options::flush) >> 1 : 0;
  return result<T>(options, from_bits<float>(to_bits(rounded.value) & ~dropped));
}
template <std::same_as<Half> T>
T result(Options options, double value) {
  // Halves are always rounded to nearest, so this is where the doubled result would round down.
  const u32 dropped = std::abs(value) < 0x1p-14 - 0x1p-26 ? options.mask(Options::flush) >> 17 : 0;
  return from_bits<Half>(to_bits(to_half(saturated(options, value))) & ~dropped);
}

// A double passes on the payload of a NaN operand. Of several it takes the last in this list, as a card does unless the
// assembler has swapped them.
template <class... Doubles>
double with_payload(double value, Doubles... operands) {
  auto nan = from_bits<double>(double_nan);
  ((nan = std::isnan(operands) ? operands : nan), ...);
  return std::isnan(value) ? quieted(nan) : value;
}

// Applies `function`, which takes the host's numbers, to operands of a PTX type.
template <auto function, class T, class... Rest>
T real(Options options, T first, Rest... rest) {
  if constexpr (std::same_as<T, HalfPair>) {
    return pair_of(real<function>(options, low_half(first), low_half(rest)...),
                   real<function>(options, high_half(first), high_half(rest)...));
  } else if constexpr (std::same_as<T, double>) {
    return with_payload(function(first, rest...), first, rest...);
  } else {
    return result<T>(options, function(operand(options, first), operand(options, rest)...));
  }
}

}  // namespace warpscope::simulator::arithmetic
