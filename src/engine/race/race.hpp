#pragma once

#include <limits>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/race/gpu_lock.hpp"
#include "engine/report/report.hpp"
#include "engine/run/timing.hpp"
#include "engine/run/verify.hpp"

namespace warpscope {

struct RaceRules {
  double patience = 1;                               // a candidate that would take more seconds a sample is skipped
  double sample_seconds = 0.02;                      // far above the timer's resolution and a launch's latency
  double sampling_seconds = usual_sampling_seconds;  // after this, the fewest samples are enough
  double cross_check_seconds = 1;                    // for checking an evolving state at the timed size
  std::int64_t most_steps = std::numeric_limits<std::int64_t>::max();  // of a one-shot job
  bool profiles = true;
  bool checks_small = true;  // off only for candidates that have just passed it

  std::stop_token stop;         // the race then throws RaceCancelled
  GpuLock* gpu_lock = nullptr;  // with a window that is drawing
  ProgressReport report;        // called whenever the results have grown
};

class RaceCancelled : public std::runtime_error {
 public:
  RaceCancelled() : std::runtime_error("the race was cancelled") {}
};

// A measurement with no results yet.
Measurement measurement_for(const Workload& workload, const Problem& problem, const std::string& job = {});

// Verifies and then times each candidate, and adds its result to the measurement. A problem with a last step is timed
// as a whole. Otherwise each candidate runs as many steps as make a good sample, and the time is that of one.
void race(const Workload& workload, const std::shared_ptr<const Problem>& problem,
          const std::vector<Candidate>& candidates, const RaceRules& rules, Context& context, Measurement& measurement);

}  // namespace warpscope
