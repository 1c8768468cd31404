#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/run/runner.hpp"

namespace warpscope {

// Told how much of a long task is done, from 0 to 1, and what it is doing.
using ProgressReport = std::function<void(double share, const std::string& activity)>;

// How two runners at the same step disagree, in their fields or their readings. Empty if they do not.
std::string disagreement(const Workload& workload, const Runner& trusted, const Runner& tested, Context& context);

// A runner that has reached the problem's last step.
Runner solve(const Workload& workload, const Candidate& candidate, std::shared_ptr<const Problem> problem,
             Context& context);

struct Verdict {
  const Implementation* implementation = nullptr;
  int checks = 0;
  std::vector<std::string> failures;
  std::string skipped;  // why it ran no check
};

// Checks implementations against `reference` on the workload's awkward cases. Each case runs twice: with the default
// knobs, and with other knobs in ragged slices.
std::vector<Verdict> verify(const Workload& workload, const std::vector<const Implementation*>& implementations,
                            Context& context, const ProgressReport& report = {});

}  // namespace warpscope
