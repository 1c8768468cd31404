#include "workloads/rays/runs/results.hpp"

#include <algorithm>
#include <numbers>

#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::rays {

double to_dbsm(double square_metres) { return 10 * std::log10(std::max(square_metres, 1e-30)); }

std::complex<double> Results::amplitude(std::int64_t direction, std::size_t frequency, int channel) const {
  const auto traced = [&](int which) {
    const std::size_t index = direction * row_length_ + 2 * (frequency * channels + which);
    return std::complex(rows_[index], rows_[index + 1]);
  };
  // The two cross-polar returns are one number by reciprocity. Rays give two estimates of it, since a path is sampled
  // from the end at which it enters.
  return channel == vh || channel == hv ? (traced(vh) + traced(hv)) / 2.0 : traced(channel);
}

double Results::dbsm(std::int64_t direction, std::size_t frequency, int channel) const {
  return to_dbsm(4 * std::numbers::pi * std::norm(amplitude(direction, frequency, channel)));
}

std::array<double, 3> Results::circular_dbsm(std::int64_t direction, std::size_t frequency) const {
  const auto of = [&](int channel) { return amplitude(direction, frequency, channel); };
  const auto level = [](std::complex<double> twice) { return to_dbsm(std::numbers::pi * std::norm(twice)); };
  const std::complex<double> crossed = std::complex(0.0, 1.0) * (of(vh) + of(hv));
  return {level(of(vv) - of(hh) + crossed), level(of(vv) - of(hh) - crossed), level(of(vv) + of(hh))};
}

Results results_of(const Run& run) {
  const auto& sweep = static_cast<const SweepRun&>(run);
  return {sweep.download(), sweep.problem().frequencies.size()};
}

}  // namespace warpscope::rays
