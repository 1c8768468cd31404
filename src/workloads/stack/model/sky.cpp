#include "workloads/stack/model/sky.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace warpscope::stack {
namespace {

constexpr double background = 400;
constexpr double read_noise = 22;
constexpr double brightest = 4000;

// Smooth noise from 0 to 1, with features about one unit across.
double clouds(double x, double y, std::uint64_t seed) {
  const auto ease = [](double share) { return share * share * (3 - 2 * share); };
  const auto corner = [&](int right, int down) {
    return RandomStream(seed)
        .substream(std::llround(std::floor(x)) + right)
        .substream(std::llround(std::floor(y)) + down)
        .uniform_double(0);
  };
  const double across = ease(x - std::floor(x));
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), across), std::lerp(corner(0, 1), corner(1, 1), across),
                   ease(y - std::floor(y)));
}

}  // namespace

// x and y are measured from the centre of the frame, in units of its shorter side.
double Sky::galaxy(double x, double y) const {
  const double along = 0.91 * x - 0.41 * y;
  const double across = (0.41 * x + 0.91 * y) / 0.6;
  const double radius = std::sqrt(along * along + across * across);
  const double core = 1500 * std::exp(-radius / 0.035);
  if (radius > 1) return core;
  const double winding = 2 * std::atan2(across, along) - 6.5 * std::log(radius + 0.04);
  const double arm = 0.5 + 0.5 * std::cos(winding);
  const double knots = 0.6 * clouds(22 * along, 22 * across, seed_) + 0.4 * clouds(61 * along, 61 * across, ~seed_);
  return core + 900 * std::exp(-radius / 0.2) * (1 - radius) * (0.2 + 2.6 * arm * arm * knots * knots + 0.4 * arm);
}

// The frame is divided into a grid with one star in each cell. A star's light reaches no further than the next cell.
void Sky::add_stars(std::int64_t y, std::span<double> light) const {
  const double zoom = std::max(static_cast<double>(std::min(size_.width, size_.height)) / 500, 1.0);
  const auto cell = static_cast<std::int64_t>(22 * zoom);
  for (std::int64_t row = y / cell - 1; row <= y / cell + 1; ++row) {
    for (std::int64_t column = 0; column * cell < size_.width; ++column) {
      RandomSequence random(RandomStream(seed_ + 1).substream(column).substream(row));
      const double centre = (static_cast<double>(column) + random.uniform()) * static_cast<double>(cell);
      const double down =
          (static_cast<double>(row) + random.uniform()) * static_cast<double>(cell) - static_cast<double>(y);
      const double peak = 45 / std::pow(random.uniform() + 0.004, 1.25);
      const std::int64_t end = std::min((column + 2) * cell, size_.width);
      for (std::int64_t x = std::max<std::int64_t>((column - 1) * cell, 0); x < end; ++x) {
        const double right = static_cast<double>(x) - centre;
        const double falloff = 1 + (right * right + down * down) / (3.5 * zoom * zoom);
        light[x] += peak / (falloff * falloff * std::sqrt(falloff));
      }
    }
  }
}

void Sky::true_light(std::int64_t y, std::span<double> light) const {
  const double half_pixel = 0.5 / static_cast<double>(std::min(size_.width, size_.height));
  for (std::int64_t x = 0; x < size_.width; ++x) {
    light[x] = background + galaxy(static_cast<double>(2 * x - size_.width) * half_pixel,
                                   static_cast<double>(2 * y - size_.height) * half_pixel);
  }
  add_stars(y, light);
}

void Sky::expose(std::int64_t y, int frame, std::span<const double> light, std::span<double> counts) const {
  const auto height = static_cast<double>(size_.height);
  RandomSequence orbit(RandomStream(seed_ + 2).substream(frame).substream(0));
  const double left = (0.05 + 0.4 * orbit.uniform()) * height;
  const double right = (0.55 + 0.4 * orbit.uniform()) * height;
  const double entry = frame % 2 == 0 ? left : height - left;
  const double slope = (frame % 2 == 0 ? right - left : left - right) / static_cast<double>(size_.width);
  const double trail_width = std::max(height / 450, 1.0);

  RandomSequence random(RandomStream(seed_ + 3).substream(y).substream(frame));
  for (std::int64_t x = 0; x < size_.width; ++x) {
    double count = light[x] + read_noise * std::sqrt(light[x] / background) * random.normal();
    const double off_trail = (static_cast<double>(y) - entry - slope * static_cast<double>(x)) / trail_width;
    if (std::abs(off_trail) < 4) count += 1100 * std::exp(-off_trail * off_trail);
    if (random.one_in(700)) count += 800 + 3000 * random.uniform();
    counts[x] = std::min(count, brightest);
  }
}

}  // namespace warpscope::stack
