// Copies, packing and selection.

#include <utility>

#include "simulator/arithmetic/forms.hpp"
#include "simulator/arithmetic/reals.hpp"

namespace warpscope::simulator::arithmetic {
namespace {

template <class T>
T copy_of(T a) {
  return a;
}

template <class T>
T selected(T a, T b, bool first) {
  if constexpr (std::is_class_v<T>) {
    return {first ? a.low : b.low, first ? a.high : b.high};
  } else {
    return first ? a : b;
  }
}

template <class T, class Tested>
T selected_by_sign(Options options, T a, T b, Tested tested) {
  if constexpr (std::same_as<Tested, float>) tested = flushed(options, tested);
  return tested >= 0 ? a : b;
}

// The first part is the lowest.
template <class Whole, class... Parts>
Whole packed(Parts... parts) {
  Whole whole = 0;
  int shift = 0;
  ((whole |= static_cast<Whole>(Whole{parts} << shift), shift += bits_in<Parts>), ...);
  return whole;
}

template <class Whole, class... Parts>
std::tuple<Parts...> unpacked(Whole whole) {
  return {static_cast<Parts>(std::exchange(whole, static_cast<Whole>(whole >> bits_in<Parts>)))...};
}

Words<u64> packed_words(u32 low, u32 high) { return {low, high}; }
std::tuple<u32, u32> unpacked_words(Words<u64> whole) { return {whole.low, whole.high}; }

template <class Whole, class... Parts>
void add_packing(Forms& forms) {
  const std::string move = "mov" + bits_suffix<Whole>();
  if constexpr (sizeof(Whole) <= 4) {
    forms.add<packed<Whole, Parts...>>(move, moves_bits);
    forms.add<unpacked<Whole, Parts...>>(move, moves_bits);
  } else {
    forms.add_scalar<packed<Whole, Parts...>>(move, moves_bits);
    forms.add_scalar<unpacked<Whole, Parts...>>(move, moves_bits);
  }
}

template <class T>
void add_moves(Forms& forms, const std::string& types) {
  forms.add<copy_of<T>>("mov" + types, moves_bits);
  forms.add<selected<T>>("selp" + types, moves_bits_of_first(2));
  forms.add_scalar<selected_by_sign<T, s32>>("slct" + types + ".s32", moves_bits_of_first(2));
  forms.add_scalar<selected_by_sign<T, float>>("slct{,.ftz}" + types + ".f32", moves_bits_of_first(2));
}

}  // namespace

void add_move_forms(Forms& forms) {
  add_moves<u16>(forms, "{.b16,.u16,.s16}");
  add_moves<u32>(forms, "{.b32,.u32,.s32}");
  add_moves<Words<u64>>(forms, "{.b64,.u64,.s64}");
  add_moves<float>(forms, ".f32");
  add_moves<Words<double>>(forms, ".f64");
  forms.add<copy_of<bool>>("mov.pred", moves_bits);
  forms.add_scalar<copy_of<u128>>("mov.b128", moves_bits);

  add_packing<u16, u8, u8>(forms);
  add_packing<u32, u16, u16>(forms);
  add_packing<u32, u8, u8, u8, u8>(forms);
  forms.add<packed_words>("mov.b64", moves_bits);
  forms.add<unpacked_words>("mov.b64", moves_bits);
  add_packing<u64, u16, u16, u16, u16>(forms);
  add_packing<u128, u64, u64>(forms);
  add_packing<u128, u32, u32, u32, u32>(forms);
}

}  // namespace warpscope::simulator::arithmetic
