#pragma once

#include <cmath>

#include "engine/model/run.hpp"

namespace warpscope {

// How far apart two values are. They count as different if `share` is over 1.
struct Mismatch {
  double error = 0;  // the absolute difference
  double share = 0;  // the error divided by the tolerance
};

// A field's rule of agreement, in a form that a kernel can take. NaN agrees only with NaN, and an infinity with itself.
struct Tolerance {
  double absolute;
  double relative;

  explicit Tolerance(const Field& field) : absolute(field.tolerance), relative(field.relative_tolerance) {}

  [[nodiscard]] HOST_DEVICE Mismatch between(double a, double b) const {
    if (a == b || (std::isnan(a) && std::isnan(b))) return {};
    const double error = fabs(a - b);
    if (!std::isfinite(error)) return {HUGE_VAL, HUGE_VAL};
    return {error, error / (absolute + relative * fmax(fabs(a), fabs(b)))};
  }
};

// Reads an element of a band of bytes, floats or doubles. `x` and `y` count from the band's top left corner.
HOST_DEVICE inline double number_at(const Band& band, std::int64_t x, std::int64_t y) {
  if (band.type == ElementType::u8()) return band.row<std::uint8_t>(y)[x];
  return band.type == ElementType::f32() ? band.row<float>(y)[x] : band.row<double>(y)[x];
}

}  // namespace warpscope
