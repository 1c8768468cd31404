// The instructions for which PTX states only a largest error. A card interpolates in tables that are not published, so
// these give the correctly rounded result, or one very near it.

#include "simulator/arithmetic/forms.hpp"
#include "simulator/arithmetic/reals.hpp"

namespace warpscope::simulator::arithmetic {
namespace {

// Computing in doubles hides the differences between the hosts' libraries.
template <auto function>
constexpr auto in_doubles = []<class T>(T a) { return static_cast<T>(function(double{a})); };

constexpr auto sine = in_doubles<[](double a) { return std::sin(a); }>;
constexpr auto cosine = in_doubles<[](double a) { return std::cos(a); }>;
constexpr auto hyperbolic_tangent = in_doubles<[](double a) { return std::tanh(a); }>;
constexpr auto logarithm = in_doubles<[](double a) { return std::log2(a); }>;
constexpr auto power_of_two = in_doubles<[](double a) { return std::exp2(a); }>;
constexpr auto inverse_root = in_doubles<[](double a) { return 1 / std::sqrt(a); }>;
constexpr auto inverse = [](auto a) { return 1 / a; };
constexpr auto square_root = [](float a) { return std::sqrt(a); };
constexpr auto full_quotient = [](float a, float b) { return a / b; };

// The card multiplies by the reciprocal, which it flushes to zero if it is subnormal.
constexpr auto quick_quotient = [](float a, float b) {
  return a / (std::abs(b) > 0x1p126F ? b * std::numeric_limits<float>::infinity() : b);
};

// These read and write only the high 32 bits of a double, and flush subnormals.
template <auto function>
double on_high_word(double a) {
  const auto cut = [](double value) {
    const bool is_tiny = std::abs(value) < std::numeric_limits<double>::min();
    return from_bits<double>(to_bits(value) & (is_tiny ? 1ULL << 63 : ~0ULL << 32));
  };
  const double value = function(cut(a));
  return std::isnan(value) ? from_bits<double>(u64{float_nan} << 32) : cut(value);
}

}  // namespace

void add_approximate_forms(Forms& forms) {
  forms.add<real<inverse, float>>("rcp.approx{,.ftz}.f32");
  forms.add<real<square_root, float>>("sqrt.approx{,.ftz}.f32");
  forms.add<real<inverse_root, float>>("rsqrt.approx{,.ftz}.f32");
  forms.add<real<quick_quotient, float, float>>("div.approx{,.ftz}.f32");
  forms.add<real<full_quotient, float, float>>("div.full{,.ftz}.f32");
  forms.add_scalar<real<sine, float>>("sin.approx{,.ftz}.f32");
  forms.add_scalar<real<cosine, float>>("cos.approx{,.ftz}.f32");
  forms.add_scalar<real<logarithm, float>>("lg2.approx{,.ftz}.f32");
  forms.add_scalar<real<power_of_two, float>>("ex2.approx{,.ftz}.f32");
  forms.add_scalar<real<power_of_two, Half>>("ex2.approx.f16");
  forms.add_scalar<real<power_of_two, HalfPair>>("ex2.approx.f16x2");
  forms.add_scalar<real<hyperbolic_tangent, float>>("tanh.approx.f32");
  forms.add_scalar<real<hyperbolic_tangent, Half>>("tanh.approx.f16");
  forms.add_scalar<real<hyperbolic_tangent, HalfPair>>("tanh.approx.f16x2");
  forms.add_scalar<real<inverse_root, double>>("rsqrt.approx.f64");
  forms.add_scalar<on_high_word<inverse>>("rcp.approx.ftz.f64");
  forms.add_scalar<on_high_word<inverse_root>>("rsqrt.approx.ftz.f64");
}

}  // namespace warpscope::simulator::arithmetic
