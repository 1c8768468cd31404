#pragma once

#include <vector>

namespace warpscope {

// The value below which `share` of the samples lie, interpolated. There must be at least one sample.
double quantile(std::vector<double> samples, double share);

inline double median(const std::vector<double>& samples) { return quantile(samples, 0.5); }

// The interquartile range, as a share of the median.
double relative_spread(const std::vector<double>& samples);

}  // namespace warpscope
