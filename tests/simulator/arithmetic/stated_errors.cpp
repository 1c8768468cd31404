#include "simulator/arithmetic/stated_errors.hpp"

#include <numbers>

#include "simulator/arithmetic/reals.hpp"

namespace warpscope::test::kernels {
namespace {

using namespace simulator::arithmetic;

struct StatedError {
  std::string_view start;  // of the mnemonic
  double ulps = 0;
  double relative = 0;
  double absolute = 0;
};

// From the PTX ISA. It gives no figure for the doubles, of which the .ftz forms have 20 bits. Nor does its
// relative error fit a subnormal half, which is allowed one ulp here.
const StatedError& stated_error(const Form& form) {
  static const std::vector<StatedError> errors = {{.start = "div", .ulps = 2},
                                                  {.start = "ex2.approx.f16", .ulps = 1, .relative = std::exp2(-9.9)},
                                                  {.start = "ex2", .ulps = 2},
                                                  {.start = "lg2", .relative = 0x1p-22, .absolute = 0x1p-22},
                                                  {.start = "rcp.approx.ftz.f64", .relative = 0x1p-20},
                                                  {.start = "rcp", .ulps = 1},
                                                  {.start = "rsqrt.approx.ftz.f64", .relative = 0x1p-20},
                                                  {.start = "rsqrt.approx.f64", .ulps = 1},
                                                  {.start = "rsqrt", .relative = std::exp2(-22.9)},
                                                  {.start = "sqrt", .relative = 0x1p-23},
                                                  {.start = "tanh.approx.f16", .absolute = std::exp2(-10.987)},
                                                  {.start = "tanh", .relative = 0x1p-11},
                                                  {.start = "sin", .absolute = std::exp2(-20.5)},
                                                  {.start = "cos", .absolute = std::exp2(-20.5)}};
  return errors.at(
      std::ranges::find_if(errors, [&](const StatedError& error) { return form.mnemonic.starts_with(error.start); }) -
      errors.begin());
}

double value_of(Type type, std::uint64_t bits) {
  if (type == Type::f64) return from_bits<double>(bits);
  return type == Type::f32 ? from_bits<float>(bits) : to_float(from_bits<Half>(bits));
}

}  // namespace

bool is_within_stated_error(const Form& form, std::uint64_t first_operand, std::uint64_t card,
                            std::uint64_t simulated) {
  const Type type = form.outputs[0];
  StatedError error = stated_error(form);
  if (const double angle = std::abs(value_of(type, first_operand)); error.start == "sin" || error.start == "cos") {
    if (angle > 2 * std::numbers::pi) error.absolute = angle <= 100 * std::numbers::pi ? std::exp2(-14.7) : 2;
  }
  const auto is_near = [&](std::uint64_t mask, int shift) {
    const std::uint64_t bits = simulated >> shift & mask;
    const double ours = value_of(type, bits);
    const double ulp = std::abs(value_of(type, bits + 1) - ours);
    const double allowed = std::max({error.ulps * ulp, error.relative * std::abs(ours), error.absolute}) + ulp / 2;
    return bits == (card >> shift & mask) || std::abs(value_of(type, card >> shift & mask) - ours) <= allowed;
  };
  return type == Type::f16x2 ? is_near(0xffff, 0) && is_near(0xffff, 16) : is_near(~0ULL, 0);
}

}  // namespace warpscope::test::kernels
