#pragma once

#include <limits>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/timing.hpp"
#include "engine/race/gpu_lock.hpp"
#include "engine/report/report.hpp"
#include "engine/run/verify.hpp"

namespace warpscope {

// How thorough a race is, and how it cooperates with its caller.
struct RaceRules {
  double longest_sample_seconds = 1;                 // a candidate with a longer sample is skipped
  double sample_seconds = 0.02;                      // the length to aim for: far above timer and launch overheads
  double sampling_seconds = usual_sampling_seconds;  // after this long, sampling stops once it has five samples
  double cross_check_seconds = 1;                    // the time allowed for cross-checking an evolving state
  std::int64_t most_steps = std::numeric_limits<std::int64_t>::max();  // to time, of a one-shot job
  bool profiles = true;      // also record traces, transfer times and the job's result
  bool checks_small = true;  // check on a small job first; off only for candidates that have just passed that

  std::stop_token stop;         // a stop request makes the race throw RaceCancelled
  GpuLock* gpu_lock = nullptr;  // set this if a window is drawing during the race
  ProgressReport report;        // called before each candidate, when the earlier results are in
};

class RaceCancelled : public std::runtime_error {
 public:
  RaceCancelled() : std::runtime_error("the race was cancelled") {}
};

// A measurement with no results yet.
Measurement measurement_for(const Workload& workload, const Problem& problem, const std::string& job = {});

// Verifies and then times each candidate, and adds its result to the measurement. A candidate is compared with
// `reference` on a small job, and then cross-checked against another implementation at the full size.
//
// A problem with a last step is timed as a whole. For any other problem, each candidate runs as many steps as make a
// good sample, and the reported time is that of one step.
void race(const Workload& workload, const std::shared_ptr<const Problem>& problem,
          const std::vector<Candidate>& candidates, const RaceRules& rules, Context& context, Measurement& measurement);

}  // namespace warpscope
