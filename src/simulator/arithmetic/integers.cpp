// Arithmetic on integers.

#include "simulator/arithmetic/forms.hpp"

namespace warpscope::simulator::arithmetic {
namespace {

template <class T>
using Wide = std::tuple_element_t<
    sizeof(T) / 4, std::conditional_t<std::is_signed_v<T>, std::tuple<s32, s64, s128>, std::tuple<u32, u64, u128>>>;

// These work on the unsigned words, which wrap round.
// clang-format off
template <class T> T sum(T a, T b) { return static_cast<T>(to_bits(a) + to_bits(b)); }
template <class T> T difference(T a, T b) { return static_cast<T>(to_bits(a) - to_bits(b)); }
template <class T> T low_product(T a, T b) { return static_cast<T>(to_bits(a) * to_bits(b)); }
template <class T> Wide<T> wide_product(T a, T b) { return Wide<T>{a} * b; }
template <class T> T high_product(T a, T b) { return static_cast<T>(wide_product(a, b) >> bits_in<T>); }
template <class T> T negative(T a) { return difference(T{0}, a); }
template <class T> T absolute(T a) { return a < 0 ? negative(a) : a; }
template <class T> T smaller(T a, T b) { return std::min(a, b); }
template <class T> T larger(T a, T b) { return std::max(a, b); }
template <class T> T distance(T a, T b) { return difference(larger(a, b), smaller(a, b)); }
// clang-format on

template <auto operation, class T, class Result = T>
Result then_add(T a, T b, Result c) {
  return sum(operation(a, b), c);
}

Words<u64> sum_of_words(Words<u64> a, Words<u64> b) {
  return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low ? 1 : 0)};
}

Words<u64> difference_of_words(Words<u64> a, Words<u64> b) {
  return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
}

s32 clamped(s64 value) { return static_cast<s32>(std::clamp<s64>(value, INT32_MIN, INT32_MAX)); }
s32 saturated_sum(s32 a, s32 b) { return clamped(s64{a} + b); }
s32 saturated_difference(s32 a, s32 b) { return clamped(s64{a} - b); }

template <auto operation>
s32 then_add_saturated(s32 a, s32 b, s32 c) {
  return saturated_sum(operation(a, b), c);
}

// 32 bits of the product of two 24-bit numbers.
template <class T, int shift>
T product_24(T a, T b) {
  const auto cut = [](T value) { return static_cast<T>(static_cast<T>(to_bits(value) << 8) >> 8); };
  return static_cast<T>(wide_product(cut(a), cut(b)) >> shift);
}

// PTX leaves division by zero open. The card gives all ones, for the remainder too.
template <class T>
T quotient(T a, T b) {
  const bool overflows = std::is_signed_v<T> && a == std::numeric_limits<T>::min() && b == static_cast<T>(-1);
  const T divisor = b == 0 || overflows ? 1 : b;
  // Doubles divide 32-bit numbers exactly, and several at a time.
  using Number = std::conditional_t<sizeof(T) < 8, double, T>;
  const auto whole = static_cast<T>(static_cast<Number>(a) / static_cast<Number>(divisor));
  return b == 0 ? static_cast<T>(-1) : whole;
}

template <class T>
T modulus(T a, T b) {
  return b == 0 ? static_cast<T>(-1) : difference(a, low_product(quotient(a, b), b));
}

// The card subtracts by adding the complement and a carry, so the flag is set when there was no borrow.
// clang-format off
template <class T> std::pair<T, T> add_terms(T a, T b) { return {a, b}; }
template <class T> std::pair<T, T> subtract_terms(T a, T b) { return {a, ~b}; }
template <auto product, class T> std::pair<T, T> product_terms(T a, T b, T c) { return {product(a, b), c}; }
// clang-format on

template <auto terms, class T, class... Rest>
struct Chain {
  static std::tuple<T, Carry> middle(T a, Rest... rest, Carry carry) {
    const auto [x, y] = terms(a, rest...);
    const auto partial = to_bits(x) + to_bits(y);
    const auto total = partial + static_cast<u32>(carry);
    return {static_cast<T>(total), Carry{partial < to_bits(x) || total < partial}};
  }
  template <bool carry>
  static std::tuple<T, Carry> first(T a, Rest... rest) {
    return middle(a, rest..., Carry{carry});
  }
  static T last(T a, Rest... rest, Carry carry) { return std::get<T>(middle(a, rest..., carry)); }
};

template <class Links, bool first_carry = false>
void add_chain(Forms& forms, const std::string& opcode, const std::string& part, const std::string& type) {
  forms.add_scalar<Links::template first<first_carry>>(opcode + part + ".cc" + type);
  forms.add_scalar<Links::middle>(opcode + "c" + part + ".cc" + type);
  forms.add_scalar<Links::last>(opcode + "c" + part + type);
}

// Element `index` of a word that holds several of type T.
template <class T>
s32 element(u32 word, int index) {
  return static_cast<T>(word >> index * bits_in<T>);
}

template <class A, class B, int first_byte = 0>
u32 dot_product(u32 a, u32 b, u32 total) {
  for (int i = 0; i < 32 / bits_in<A>; ++i) total += element<A>(a, i) * element<B>(b, first_byte + i);
  return total;
}

template <class T, bool adds>
u32 element_distances(u32 a, u32 b, u32 c) {
  u32 total = adds ? c : 0;
  for (int i = 0; i < 32 / bits_in<T>; ++i) {
    total += to_bits(distance(element<T>(a, i), element<T>(b, i))) << (adds ? 0 : i * bits_in<T>);
  }
  return total;
}

template <class T>
void add_forms_of_integer(Forms& forms) {
  using Unsigned = std::make_unsigned_t<T>;  // shares the code where the sign makes no difference
  const std::string type = suffix_of(type_of<T>);
  forms.add<low_product<Unsigned>>("mul.lo" + type);
  forms.add<then_add<low_product<Unsigned>, Unsigned>>("mad.lo" + type);
  forms.add<smaller<T>>("min" + type);
  forms.add<larger<T>>("max" + type);
  forms.add_scalar<then_add<high_product<T>, T>>("mad.hi" + type);
  forms.add_scalar<then_add<distance<T>, T>>("sad" + type);
  if constexpr (std::is_signed_v<T>) {
    forms.add<negative<T>>("neg" + type);
    forms.add<absolute<T>>("abs" + type);
  }
  if constexpr (sizeof(T) < 8) {
    forms.add<sum<Unsigned>>("add" + type);
    forms.add<difference<Unsigned>>("sub" + type);
    forms.add<wide_product<T>>("mul.wide" + type);
    forms.add<then_add<wide_product<T>, T, Wide<T>>>("mad.wide" + type);
  }
  if constexpr (sizeof(T) == 4) {
    forms.add<high_product<T>>("mul.hi" + type);
    forms.add<quotient<T>>("div" + type);
    forms.add<modulus<T>>("rem" + type);
    forms.add<product_24<T, 0>>("mul24.lo" + type);
    forms.add_scalar<product_24<T, 16>>("mul24.hi" + type);
    forms.add_scalar<then_add<product_24<T, 0>, T>>("mad24.lo" + type);
    forms.add_scalar<then_add<product_24<T, 16>, T>>("mad24.hi" + type);
  } else {
    forms.add_scalar<high_product<T>>("mul.hi" + type);
    forms.add_scalar<quotient<T>>("div" + type);
    forms.add_scalar<modulus<T>>("rem" + type);
  }
  if constexpr (sizeof(T) >= 4) {
    using U = Unsigned;
    add_chain<Chain<add_terms<U>, U, U>>(forms, "add", "", type);
    add_chain<Chain<subtract_terms<U>, U, U>, true>(forms, "sub", "", type);
    add_chain<Chain<product_terms<low_product<U>, U>, U, U, U>>(forms, "mad", ".lo", type);
    add_chain<Chain<product_terms<high_product<T>, T>, T, T, T>>(forms, "mad", ".hi", type);
  }
}

template <class Byte, class Short, class B>
void add_dot_products(Forms& forms, const std::string& types) {
  forms.add<dot_product<Byte, B>>("dp4a" + types);
  forms.add_scalar<dot_product<Short, B, 0>>("dp2a.lo" + types);
  forms.add_scalar<dot_product<Short, B, 2>>("dp2a.hi" + types);
}

}  // namespace

void add_integer_forms(Forms& forms) {
  add_forms_of_integer<u16>(forms);
  add_forms_of_integer<u32>(forms);
  add_forms_of_integer<u64>(forms);
  add_forms_of_integer<s16>(forms);
  add_forms_of_integer<s32>(forms);
  add_forms_of_integer<s64>(forms);

  forms.add<sum_of_words>("add{.u64,.s64}");
  forms.add<difference_of_words>("sub{.u64,.s64}");
  forms.add_scalar<saturated_sum>("add.sat.s32");
  forms.add_scalar<saturated_difference>("sub.sat.s32");
  forms.add_scalar<then_add_saturated<high_product<s32>>>("mad.hi.sat.s32");
  forms.add_scalar<then_add_saturated<product_24<s32, 16>>>("mad24.hi.sat.s32");

  add_dot_products<u8, u16, u8>(forms, ".u32.u32");
  add_dot_products<u8, u16, s8>(forms, ".u32.s32");
  add_dot_products<s8, s16, u8>(forms, ".s32.u32");
  add_dot_products<s8, s16, s8>(forms, ".s32.s32");

  // These are the only video instructions that the __v intrinsics still use.
  forms.add_scalar<element_distances<u8, false>>("vabsdiff4.u32.u32.u32");
  forms.add_scalar<element_distances<u8, true>>("vabsdiff4.u32.u32.u32.add");
  forms.add_scalar<element_distances<u16, false>>("vabsdiff2.u32.u32.u32");
  forms.add_scalar<element_distances<u16, true>>("vabsdiff2.u32.u32.u32.add");
}

}  // namespace warpscope::simulator::arithmetic
