#pragma once

#include <cstdint>
#include <span>

#include "core/parameter.hpp"

namespace warpscope::stack {

// A synthetic picture of a galaxy among stars, in camera counts from 0 to about 4000.
class Sky {
 public:
  Sky(Size size, std::uint64_t seed) : size_(size), seed_(seed) {}

  // Computes row `y` of the sky's true brightness, which is the same in every frame.
  void true_light(std::int64_t y, std::span<double> light) const;
  // Computes what one frame records of that row: the light, with noise, hot pixels and a satellite's trail added.
  void expose(std::int64_t y, int frame, std::span<const double> light, std::span<double> counts) const;

 private:
  [[nodiscard]] double galaxy(double x, double y) const;
  void add_stars(std::int64_t y, std::span<double> light) const;

  Size size_;
  std::uint64_t seed_;
};

}  // namespace warpscope::stack
