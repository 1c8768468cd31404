#include "workloads/rays/model/closed_forms.hpp"

#include "workloads/rays/model/problem.hpp"

#include <cmath>
#include <complex>
#include <glm/geometric.hpp>
#include <numbers>

namespace warpscope::rays {
namespace {

using std::numbers::pi;
using ComplexDouble = std::complex<double>;

constexpr double degree = pi / 180;
constexpr double aim_tolerance = 0.01 * degree;

double square(double value) { return value * value; }

CrossSection co_polar(double sigma) { return {sigma, sigma, 0}; }

// The unit vector towards the radar, in the frame of the shape before it is rolled.
glm::dvec3 towards_radar(double theta, double phi, double roll) {
  const glm::dvec3 s{std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
  return {s.x, s.y * std::cos(roll) + s.z * std::sin(roll), s.z * std::cos(roll) - s.y * std::sin(roll)};
}

bool looks_along(const glm::dvec3& s, const glm::dvec3& axis) {
  return glm::distance(s, glm::normalize(axis)) <= aim_tolerance;
}

// A sphere's cross-section divided by the area of its outline, from the Mie series. `x` is the wavenumber times the
// radius.
double mie_efficiency(double x) {
  // Outside this range the limiting forms are good to a millionth, and the series would overflow or be slow.
  if (x < 1e-3) return 9 * square(square(x));
  if (x > 2e4) return 1;
  // The Riccati-Hankel function grows with its order, so the upward recurrence is stable.
  ComplexDouble lower{std::cos(x), -std::sin(x)};
  ComplexDouble xi{std::sin(x), std::cos(x)};
  ComplexDouble sum;
  const int terms = static_cast<int>(x + 4 * std::cbrt(x) + 10);
  for (int n = 1; n <= terms; ++n) {
    const ComplexDouble higher = (2 * n - 1) / x * xi - lower;
    lower = xi;
    xi = higher;
    const ComplexDouble product = xi * (lower - n / x * xi);
    sum += (n % 2 == 0 ? 1 : -1) * (2 * n + 1) / std::norm(product) * std::conj(product);
  }
  return std::norm(sum) / square(x);
}

// A dihedral seen along its bisector. The roll is the angle between its seam and the V polarisation.
CrossSection dihedral(const Dimensions& dimensions, double wavelength) {
  const double peak = 8 * pi * square(dimensions.length * dimensions.width / wavelength);
  const double half_phase = std::numbers::sqrt2 * pi * dimensions.length / wavelength;
  const ComplexDouble single_bounces = sinc(half_phase) * std::polar(1.0, half_phase);
  const double turn = 2 * dimensions.roll_degrees * degree;
  return {peak * std::norm(single_bounces - std::cos(turn)), peak * std::norm(single_bounces + std::cos(turn)),
          peak * square(std::sin(turn))};
}

}  // namespace

std::optional<CrossSection> closed_form(std::string_view shape, const Dimensions& dimensions, double frequency_hz,
                                        double theta_degrees, double phi_degrees) {
  const double wavelength = speed_of_light / frequency_hz;
  const double k = 2 * pi / wavelength;
  const double a = dimensions.length;
  const double b = dimensions.width;
  const glm::dvec3 s = towards_radar(theta_degrees * degree, phi_degrees * degree, dimensions.roll_degrees * degree);

  if (shape == "plate") {
    return co_polar(4 * pi * square(a * b / wavelength * s.x * sinc(k * a * s.y) * sinc(k * b * s.z)));
  }
  if (shape == "dihedral" && looks_along(s, {1, 0, 0})) return dihedral(dimensions, wavelength);
  if (shape == "trihedral" && looks_along(s, {1, 1, 1})) return co_polar(4 * pi / 3 * square(a * a / wavelength));
  if (shape == "trihedral-square" && looks_along(s, {1, 1, 1})) return co_polar(12 * pi * square(a * a / wavelength));
  if (shape == "cylinder" && std::abs(s.z) <= aim_tolerance) return co_polar(k * b / 2 * a * a);
  if (shape == "sphere") return co_polar(pi * square(a / 2) * mie_efficiency(k * a / 2));
  return std::nullopt;
}

}  // namespace warpscope::rays
