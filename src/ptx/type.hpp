#pragma once

#include <cstdint>

namespace warpscope::ptx {

// clang-format off
enum class Type : std::uint8_t {
  pred,
  b8, b16, b32, b64, b128,
  u8, u16, u32, u64,
  s8, s16, s32, s64,
  f16, f16x2, bf16, bf16x2, f32, f64,
  opaque,  // a texture, a sampler or a surface
};
// clang-format on

// A predicate counts as 4 bytes, which is how the simulator holds one.
constexpr int bytes_of(Type type) {
  using enum Type;
  if (type == b8 || type == u8 || type == s8) return 1;
  if (type == b16 || type == u16 || type == s16 || type == f16 || type == bf16) return 2;
  if (type == b64 || type == u64 || type == s64 || type == f64 || type == opaque) return 8;
  return type == b128 ? 16 : 4;
}

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_float(Type type) { return type >= Type::f16 && type <= Type::f64; }

// PTX's state spaces. An address with no space is generic: its value says which memory it is in.
enum class Space : std::uint8_t { generic, global, constant, shared, local, param };

}  // namespace warpscope::ptx
