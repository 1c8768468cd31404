#include "core/timing.hpp"

#include <algorithm>
#include <vector>

#include "core/statistics.hpp"
#include "core/stopwatch.hpp"

namespace warpscope {

SampledTime time_by_samples(const std::function<double()>& sample, double device_bytes, double sampling_seconds) {
  constexpr std::size_t fewest_samples = 5;
  constexpr std::size_t most_samples = 40;
  constexpr double stable_spread = 0.02;
  const Stopwatch stopwatch;

  // The first call is a warm-up that loads the kernels. A large job needs a longer warm-up, because the GPU's memory is
  // up to 13% slower just after gigabytes have been freed.
  const double settling_seconds = std::min(device_bytes / 25e9, 0.2);
  sample();
  while (stopwatch.seconds() < settling_seconds) sample();

  std::vector<double> samples;
  const auto enough = [&] {
    return samples.size() == most_samples || relative_spread(samples) < stable_spread ||
           stopwatch.seconds() > sampling_seconds;
  };
  while (samples.size() < fewest_samples || !enough()) samples.push_back(sample());
  return {median(samples), relative_spread(samples), static_cast<int>(samples.size())};
}

}  // namespace warpscope
