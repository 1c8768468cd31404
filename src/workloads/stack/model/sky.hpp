#pragma once

#include <cstdint>
#include <span>

#include "core/parameter.hpp"

namespace warpscope::stack {

// A galaxy among stars, as a camera counts it, from 0 to about 4000.
class Sky {
 public:
  Sky(Size size, std::uint64_t seed) : size_(size), seed_(seed) {}

  // A row of what is really there.
  void shine(std::int64_t y, std::span<double> light) const;
  // That row in one frame: with noise, hot pixels and a satellite's trail.
  void expose(std::int64_t y, int frame, std::span<const double> light, std::span<double> counts) const;

 private:
  [[nodiscard]] double galaxy(double x, double y) const;
  void add_stars(std::int64_t y, std::span<double> light) const;

  Size size_;
  std::uint64_t seed_;
};

}  // namespace warpscope::stack
