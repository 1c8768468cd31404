#pragma once

#include <optional>
#include <vector>

#include "workloads/rays/runs/results.hpp"

// What is worked out from a sweep's results: their error against known values, and range profiles.
namespace warpscope::rays {

// A value that a result should be near: from the loaded curve or, with none loaded, from the shape's closed form.
struct Expectation {
  std::int64_t direction = 0;
  std::size_t frequency = 0;
  double dbsm = 0;
};
std::vector<Expectation> expectations(const RaysProblem& problem, int channel);

// The mean difference in dB over those that are done, with both curves raised to 80 dB under the expected peak.
std::optional<double> mean_error_db(const Results& results, const std::vector<Expectation>& expected, int channel);

struct RangeProfile {
  std::vector<double> metres;  // down range from the target's centre
  std::vector<double> dbsm;
};

// The inverse transform of a frequency sweep, under a Hann window.
RangeProfile range_profile(const RaysProblem& problem, const Results& results, std::int64_t direction, int channel);

}  // namespace warpscope::rays
