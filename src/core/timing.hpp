#pragma once

#include <functional>

namespace warpscope {

constexpr double usual_sampling_seconds = 0.5;

struct SampledTime {
  double median_seconds = 0;
  double spread = 0;  // the interquartile range over the median
  int samples = 0;
};

// The one timing method, for built-in implementations and users' kernels alike. docs/performance.md describes it.
//
// `sample` runs the work once, from a cold L2 cache, and returns its seconds. The first calls are a warm-up, which is
// longer if the job holds many `device_bytes`. Then it takes 5 to 40 samples: until they agree within 2%, or until
// `sampling_seconds` have passed.
SampledTime time_by_samples(const std::function<double()>& sample, double device_bytes,
                            double sampling_seconds = usual_sampling_seconds);

}  // namespace warpscope
