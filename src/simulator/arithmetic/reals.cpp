// Floating-point arithmetic that PTX defines to the bit.

#include "simulator/arithmetic/reals.hpp"

#include "simulator/arithmetic/forms.hpp"

namespace warpscope::simulator::arithmetic {
namespace {

constexpr auto plus = [](auto a, auto b) { return a + b; };
constexpr auto minus = [](auto a, auto b) { return a - b; };
constexpr auto times = [](auto a, auto b) { return with_twice(a * b, 2 * a * b); };
constexpr auto dividing = [](auto b, auto a) { return with_twice(a / b, 2 * a / b); };
constexpr auto reciprocal = [](auto a) { return with_twice(1 / a, 2 / a); };
constexpr auto root = [](auto a) { return std::sqrt(a); };
constexpr auto fused = [](auto a, auto b, auto c) { return with_twice(std::fma(a, b, c), std::fma(2 * a, b, 2 * c)); };
constexpr auto opposite = [](auto a) { return -a; };
constexpr auto magnitude = [](auto a) { return std::abs(a); };

// A number wins over a NaN, and -0 is less than +0.
constexpr auto minimum = []<class T>(T a, T b) {
  const T unequal = a < b || std::isnan(b) ? a : b;
  return a == b ? from_bits<T>(to_bits(a) | to_bits(b)) : unequal;
};
constexpr auto maximum = []<class T>(T a, T b) {
  const T unequal = a > b || std::isnan(b) ? a : b;
  return a == b ? from_bits<T>(to_bits(a) & to_bits(b)) : unequal;
};

// The dividend's NaN wins.
template <class T>
T real_quotient(Options options, T a, T b) {
  return real<dividing>(options, b, a);
}

template <class T>
T with_sign_of(T sign, T value) {
  return std::copysign(value, sign);
}

template <class T>
T negated_if(bool condition, T value) {
  const auto sign = to_bits(from_bits<T>(u64{1} << (bits_in<T> - 1))) | (std::same_as<T, HalfPair> ? 0x8000U : 0U);
  return from_bits<T>(to_bits(value) ^ (condition ? sign : 0));
}

template <class T>
T multiply_add(Options options, T a, T b, T c) {
  const T factor = negated_if(options.has(Options::negate_product), a);
  const T addend = negated_if(options.has(Options::negate_addend), c);
  if constexpr (std::same_as<T, double>) {
    return with_payload(std::fma(factor, b, addend), a, c, b);
  } else {
    return real<fused>(options, factor, b, addend);
  }
}

template <class T>
std::tuple<T, T, T> product_and_factors(Options options, T a, T b) {
  return {real<times>(options, a, b), a, b};
}

template <class T>
void add_forms_of_real(Forms& forms, const std::string& roundings, const std::string& flush,
                       const std::string& saturate) {
  const std::string type = suffix_of(type_of<T>);
  const std::string rounded = "{" + roundings + "}" + flush;
  const std::string maybe_rounded = "{," + roundings + "}" + flush;
  forms.add<real<plus, T, T>>("add" + maybe_rounded + saturate + type);
  forms.add<real<minus, T, T>>("sub" + maybe_rounded + saturate + type);
  forms.add<real<times, T, T>>("mul" + maybe_rounded + saturate + type);
  forms.add<multiply_add<T>>("fma" + rounded + saturate + type);
  forms.add<multiply_add<T>>(std::string("fma.rn{,.") + negated_product + "}{,." + negated_addend + "}" + flush +
                             saturate + type);
  forms.add<product_and_factors<T>>(std::string("mul.") + keeps_factors + flush + type);
  forms.add<real<opposite, T>>("neg" + flush + type);
  forms.add<real<magnitude, T>>("abs" + flush + type);
  if constexpr (std::floating_point<T>) {
    forms.add<multiply_add<T>>("mad" + rounded + saturate + type);
    forms.add<real_quotient<T>>("div" + rounded + type);
    forms.add<real<reciprocal, T>>("rcp" + rounded + type);
    forms.add<real<root, T>>("sqrt" + rounded + type);
    forms.add<real<minimum, T, T>>("min" + flush + type);
    forms.add<real<maximum, T, T>>("max" + flush + type);
    forms.add<with_sign_of<T>>("copysign" + type, moves_bits);
  }
}

}  // namespace

void add_real_forms(Forms& forms) {
  add_forms_of_real<Half>(forms, ".rn", "{,.ftz}", "{,.sat}");
  add_forms_of_real<HalfPair>(forms, ".rn", "{,.ftz}", "{,.sat}");
  add_forms_of_real<float>(forms, ".rn,.rz,.rm,.rp", "{,.ftz}", "{,.sat}");
  add_forms_of_real<double>(forms, ".rn,.rz,.rm,.rp", "", "");
}

}  // namespace warpscope::simulator::arithmetic
