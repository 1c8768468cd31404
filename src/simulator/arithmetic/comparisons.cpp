// setp, set and testp.

#include "simulator/arithmetic/forms.hpp"
#include "simulator/arithmetic/reals.hpp"

namespace warpscope::simulator::arithmetic {
namespace {

template <class T>
u32 relation_of(Options options, T a, T b) {
  if constexpr (std::integral<T>) {
    const u32 if_not_less = a == b ? Options::equal : Options::greater;
    return a < b ? Options::less : if_not_less;
  } else {
    const auto x = operand(options, a);
    const auto y = operand(options, b);
    const u32 if_not_ordered = x == y ? Options::equal : Options::unordered;
    const u32 if_not_less = x > y ? Options::greater : if_not_ordered;
    return x < y ? Options::less : if_not_less;
  }
}

template <class T>
u32 relation_of(Options options, Words<T> a, Words<T> b) {
  using High = std::conditional_t<std::is_signed_v<T>, s32, u32>;
  const u32 of_high = relation_of<High>(options, a.high, b.high);
  const u32 of_low = relation_of(options, a.low, b.low);
  return (of_high & ~Options::equal) | (a.high == b.high ? of_low : 0);
}

// Whether the comparison holds, or with `inverted` fails, joined with the predicate if there is one.
template <bool inverted, class T, class... Predicate>
bool holds(Options options, T a, T b, Predicate... predicate) {
  const bool outcome = options.has(relation_of(options, a, b)) != inverted;
  if (options.has(Options::with_or) && sizeof...(Predicate) > 0) return (outcome || ... || predicate);
  if (options.has(Options::with_xor) && sizeof...(Predicate) > 0) return outcome != (predicate && ...);
  return (outcome && ... && predicate);
}

// p|q is a comparison and its opposite, or for pairs of halves the low and the high one's.
template <class T, class... Predicate>
std::tuple<bool, bool> two_outcomes(Options options, T a, T b, Predicate... predicate) {
  if constexpr (std::same_as<T, HalfPair>) {
    return {holds<false>(options, low_half(a), low_half(b), predicate...),
            holds<false>(options, high_half(a), high_half(b), predicate...)};
  } else {
    return {holds<false>(options, a, b, predicate...), holds<true>(options, a, b, predicate...)};
  }
}

// `set` writes 1.0 in a floating-point type, and all ones in an integer.
template <class Result, class T, class... Predicate>
Result outcome_as_number(Options options, T a, T b, Predicate... predicate) {
  const ptx::Type type = options.result_type();
  u32 truth = ~0U;
  if (ptx::is_float(type)) truth = type == ptx::Type::f32 ? to_bits(1.0F) : 0x3c003c00;
  if constexpr (std::same_as<T, HalfPair>) {
    const auto [low, high] = two_outcomes(options, a, b, predicate...);
    return truth & ((low ? 0xffff : 0) | (high ? 0xffff0000 : 0));
  } else {
    return static_cast<Result>(holds<false>(options, a, b, predicate...) ? truth : 0);
  }
}

template <class Result, class T>
void add_set(Forms& forms, const std::string& relations, const std::string& rest, ptx::Type result) {
  const Traits traits{.options = Options::for_types(result, type_of<T>)};
  const std::size_t types_start = rest.rfind('.');
  const std::string tail = rest.substr(0, types_start) + suffix_of(result) + rest.substr(types_start);
  forms.add_scalar<outcome_as_number<Result, T>>("set" + relations + tail, traits);
  forms.add_scalar<outcome_as_number<Result, T, bool>>("set" + relations + "{.and,.or,.xor}" + tail, traits);
}

// `rest` ends with the type of the operands.
template <class T>
void add_comparisons(Forms& forms, const std::string& relations, const std::string& rest) {
  const std::string plain = "setp" + relations + rest;
  const std::string joined = "setp" + relations + "{.and,.or,.xor}" + rest;
  if constexpr (!std::same_as<T, HalfPair>) {
    forms.add<holds<false, T>>(plain);
    forms.add_scalar<holds<false, T, bool>>(joined);
    add_set<u16, T>(forms, relations, rest, ptx::Type::f16);
  }
  if constexpr (!std::same_as<T, Half>) {
    forms.add_scalar<two_outcomes<T>>(plain);
    forms.add_scalar<two_outcomes<T, bool>>(joined);
    add_set<u32, T>(forms, relations, rest, std::same_as<T, HalfPair> ? ptx::Type::f16x2 : ptx::Type::f32);
  } else {
    for (const ptx::Type result : {ptx::Type::u16, ptx::Type::s16}) add_set<u16, T>(forms, relations, rest, result);
  }
  for (const ptx::Type result : {ptx::Type::u32, ptx::Type::s32}) add_set<u32, T>(forms, relations, rest, result);
}

template <class T, class Signed>
void add_integer_comparisons(Forms& forms) {
  add_comparisons<T>(forms, "{.eq,.ne}", bits_suffix<T>());
  add_comparisons<T>(forms, "{.eq,.ne,.lt,.le,.gt,.ge,.lo,.ls,.hi,.hs}", suffix_of(type_of<T>));
  add_comparisons<Signed>(forms, "{.eq,.ne,.lt,.le,.gt,.ge}", suffix_of(type_of<Signed>));
}

template <class T, int... classes>
bool is_in_class(T a) {
  return ((std::fpclassify(a) == classes) || ...);
}

template <class T>
void add_class_tests(Forms& forms) {
  const std::string type = suffix_of(type_of<T>);
  forms.add_scalar<is_in_class<T, FP_ZERO, FP_SUBNORMAL, FP_NORMAL>>("testp.finite" + type);
  forms.add_scalar<is_in_class<T, FP_INFINITE>>("testp.infinite" + type);
  forms.add_scalar<is_in_class<T, FP_ZERO, FP_SUBNORMAL, FP_NORMAL, FP_INFINITE>>("testp.number" + type);
  forms.add_scalar<is_in_class<T, FP_NAN>>("testp.notanumber" + type);
  forms.add_scalar<is_in_class<T, FP_ZERO, FP_NORMAL>>("testp.normal" + type);
  forms.add_scalar<is_in_class<T, FP_SUBNORMAL>>("testp.subnormal" + type);
}

}  // namespace

void add_comparison_forms(Forms& forms) {
  add_integer_comparisons<u16, s16>(forms);
  add_integer_comparisons<u32, s32>(forms);
  add_integer_comparisons<Words<u64>, Words<s64>>(forms);

  const std::string relations = "{.eq,.ne,.lt,.le,.gt,.ge,.equ,.neu,.ltu,.leu,.gtu,.geu,.num,.nan}";
  add_comparisons<Half>(forms, relations, "{,.ftz}.f16");
  add_comparisons<HalfPair>(forms, relations, "{,.ftz}.f16x2");
  add_comparisons<float>(forms, relations, "{,.ftz}.f32");
  add_comparisons<double>(forms, relations, ".f64");
  add_class_tests<float>(forms);
  add_class_tests<double>(forms);
}

}  // namespace warpscope::simulator::arithmetic
