#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace warpscope {

double quantile(std::vector<double> samples, double share) {
  std::ranges::sort(samples);
  const double place = share * static_cast<double>(samples.size() - 1);
  const double below = std::floor(place);
  return std::lerp(samples.at(static_cast<std::size_t>(below)), samples.at(static_cast<std::size_t>(std::ceil(place))),
                   place - below);
}

double relative_spread(const std::vector<double>& samples) {
  return (quantile(samples, 0.75) - quantile(samples, 0.25)) / median(samples);
}

}  // namespace warpscope
