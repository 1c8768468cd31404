#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/run/runner.hpp"

namespace warpscope {

// A callback that is told how much of a long task is done, from 0 to 1, and what the task is doing.
using ProgressReport = std::function<void(double share, const std::string& activity)>;

// Describes how two runners at the same step differ, in their fields or their readings. Empty if they agree.
std::string disagreement(const Workload& workload, const Runner& trusted, const Runner& tested, Context& context);

// Starts a run of the candidate, and advances it to the problem's last step.
Runner solve(const Workload& workload, const Candidate& candidate, std::shared_ptr<const Problem> problem,
             Context& context);

// How one implementation did in verify().
struct Verdict {
  const Implementation* implementation = nullptr;
  int checks = 0;
  std::vector<std::string> failures;
  std::string skipped;  // why the implementation could run no check; otherwise empty
};

// Checks implementations against `reference` on the workload's awkward cases. Each case runs twice: once with the
// default knobs, and once with other knobs in slices of random sizes. In the simulator the cases are smaller, and
// any finding is a failure.
std::vector<Verdict> verify(const Workload& workload, const std::vector<const Implementation*>& implementations,
                            Context& context, const ProgressReport& report = {});

}  // namespace warpscope
