// What atom and red store.

#include <algorithm>
#include <map>

#include "simulator/arithmetic/forms.hpp"
#include "simulator/arithmetic/reals.hpp"

namespace warpscope::simulator {
namespace arithmetic {
namespace {

template <class T, auto function>
u64 combine(u64 old, u64 first, u64 second) {
  const auto stored = static_cast<T>(function(from_bits<T>(old), from_bits<T>(first), from_bits<T>(second)));
  return to_bits(stored);
}

constexpr auto atomic_and = [](auto old, auto a, auto) { return old & a; };
constexpr auto atomic_or = [](auto old, auto a, auto) { return old | a; };
constexpr auto atomic_xor = [](auto old, auto a, auto) { return old ^ a; };
constexpr auto atomic_add = [](auto old, auto a, auto) { return old + a; };
constexpr auto atomic_min = [](auto old, auto a, auto) { return std::min(old, a); };
constexpr auto atomic_max = [](auto old, auto a, auto) { return std::max(old, a); };
constexpr auto atomic_inc = [](u32 old, u32 limit, u32) { return old >= limit ? 0 : old + 1; };
constexpr auto atomic_dec = [](u32 old, u32 limit, u32) { return old == 0 || old > limit ? limit : old - 1; };
constexpr auto atomic_exch = [](auto, auto a, auto) { return a; };
constexpr auto atomic_cas = [](auto old, auto expected, auto a) { return old == expected ? a : old; };

constexpr auto real_sum = [](auto a, auto b) { return a + b; };
constexpr auto atomic_real_add = [](auto old, auto a, auto) { return real<real_sum>({}, a, old); };

// Global memory has adders of its own. They flush floats, and pass on a double's NaN unchanged.
constexpr auto atomic_double_add = [](double old, double a, double) {
  if (std::isnan(a)) return a;
  return std::isnan(old) ? old : with_payload(old + a);
};
constexpr auto atomic_flushing_add = [](float old, float a, float) { return real<real_sum>({Options::flush}, old, a); };

Combine combination_named(const std::string& name) {
  // clang-format off
  static const std::map<std::string, Combine> combinations = {
      {".and.b32", combine<u32, atomic_and>},      {".and.b64", combine<u64, atomic_and>},
      {".or.b32", combine<u32, atomic_or>},        {".or.b64", combine<u64, atomic_or>},
      {".xor.b32", combine<u32, atomic_xor>},      {".xor.b64", combine<u64, atomic_xor>},
      {".exch.b32", combine<u32, atomic_exch>},    {".exch.b64", combine<u64, atomic_exch>},
      {".cas.b32", combine<u32, atomic_cas>},      {".cas.b64", combine<u64, atomic_cas>},
      {".cas.b16", combine<u16, atomic_cas>},
      {".inc.u32", combine<u32, atomic_inc>},      {".dec.u32", combine<u32, atomic_dec>},
      {".min.u32", combine<u32, atomic_min>},      {".min.u64", combine<u64, atomic_min>},
      {".min.s32", combine<s32, atomic_min>},      {".min.s64", combine<s64, atomic_min>},
      {".max.u32", combine<u32, atomic_max>},      {".max.u64", combine<u64, atomic_max>},
      {".max.s32", combine<s32, atomic_max>},      {".max.s64", combine<s64, atomic_max>},
      {".add.u32", combine<u32, atomic_add>},      {".add.u64", combine<u64, atomic_add>},
      {".add.s32", combine<u32, atomic_add>},
      {".add.f32", combine<float, atomic_real_add>},      {".add.f64", combine<double, atomic_real_add>},
      {".add.noftz.f16", combine<Half, atomic_real_add>}, {".add.noftz.f16x2", combine<HalfPair, atomic_real_add>}};
  // clang-format on
  const auto found = combinations.find(name);
  return found == combinations.end() ? nullptr : found->second;
}

}  // namespace
}  // namespace arithmetic

Combine combination_for(const ptx::Instruction& instruction, bool in_shared) {
  // These say where the operation happens and what it is ordered with.
  constexpr auto placing = std::to_array<std::string_view>(
      {"global", "shared", "shared::cta", "relaxed", "acquire", "release", "acq_rel", "cta", "gpu", "sys"});
  std::vector<std::string> modifiers = instruction.modifiers;
  std::erase_if(modifiers, [&](const std::string& modifier) { return std::ranges::count(placing, modifier) > 0; });
  std::ranges::sort(modifiers);
  std::string name;
  for (const std::string& modifier : modifiers) name.append(".").append(modifier);
  for (const ptx::Type type : instruction.types) name += arithmetic::suffix_of(type);

  const bool needs_result = instruction.has("cas") || instruction.has("exch");
  if (instruction.opcode != "atom" && (instruction.opcode != "red" || needs_result)) return nullptr;
  if (name == ".add.f32" && !in_shared) return arithmetic::combine<float, arithmetic::atomic_flushing_add>;
  if (name == ".add.f64" && !in_shared) return arithmetic::combine<double, arithmetic::atomic_double_add>;
  return arithmetic::combination_named(name);
}

}  // namespace warpscope::simulator
