#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/verify.hpp"

namespace warpscope {

struct RaceResult {
  enum class Outcome {
    verified,    // equal to `reference` on a small job, and to another implementation at this size
    unverified,  // right on the small job, but no other implementation could run this size
    wrong,       // it gets no time
    skipped,
  };

  Entrant entrant;
  Outcome outcome = Outcome::skipped;
  std::string note;  // the witness, the fault, or the reason

  std::int64_t steps = 0;  // that `median_seconds` is the time of
  std::int64_t steps_per_sample = 0;
  int samples = 0;
  double median_seconds = 0;
  double spread = 0;  // the interquartile range over the median
  double items_per_second = 0;
  double setup_seconds = 0;            // writing the starting state
  double download_seconds = 0;         // bringing the result to the host
  std::shared_ptr<const Json> report;  // of the result, if the job has an end

  [[nodiscard]] bool timed() const { return samples > 0; }
};

// Verifies and then times each entrant. A problem with a last step is timed as a whole. Otherwise each entrant runs as
// many steps as make a good sample, and the time is that of one.
// An entrant that would take more than `patience` seconds a sample is skipped.
std::vector<RaceResult> race(const Workload& workload, const std::shared_ptr<const Problem>& problem,
                             const std::vector<Entrant>& entrants, double patience, Context& context,
                             const ProgressReport& report = {});

}  // namespace warpscope
