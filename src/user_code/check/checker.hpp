#pragma once

#include <optional>
#include <stop_token>

#include "user_code/check/findings.hpp"
#include "user_code/compile/build.hpp"

namespace warpscope::user_code {

// A correct kernel's speed on the contract's timed case.
struct Timing {
  std::string size;  // the case's name
  double median_seconds = 0;
  double spread = 0;  // the interquartile range over the median
  double items_per_second = 0;
  double bytes_per_second = 0;  // with each array counted once
};

struct CheckResult {
  std::vector<Trial> trials;      // one for each case, up to the first that crashed or timed out
  std::vector<Finding> findings;  // empty if the kernel passed
  std::optional<Timing> timing;   // set by Checker::time(), and only for a correct kernel
  bool simulated = false;         // the trials ran in the simulator
  std::string not_simulated;      // what the simulator had to leave out, if anything: "2 large cases"

  [[nodiscard]] bool passed() const { return findings.empty(); }
  // Whether the kernel did something that could make a card fault or hang.
  [[nodiscard]] bool is_unsafe() const;
  // The trial that shows the first finding. Call it only if the kernel did not pass.
  [[nodiscard]] const Trial& failure() const { return trials.at(findings.at(0).trial); }
  // What the kernel printed in failure(), or failing that in the first trial in which it printed anything.
  [[nodiscard]] std::string printed() const;
};

// Checks users' kernels on a contract's cases. It computes the right answers once, and keeps them for later kernels.
class Checker {
 public:
  explicit Checker(const Contract& contract) : contract_(contract) {}

  // Checks the kernel in the simulator, which comes first on every machine. If a card is to follow, what may be only
  // the simulator's own limit is left for the card to judge. Throws MachineError or Cancelled.
  CheckResult simulate(const Build& build, bool card_follows, double time_limit, const std::stop_token& stop = {});
  // Tries the launcher's kernel on each case, and diagnoses any failures. The cases that it has passed in `simulation`
  // need no dry run. Throws MachineError or Cancelled.
  CheckResult check(Launcher& launcher, const CheckResult& simulation = {}, const std::stop_token& stop = {});
  // For a kernel that has passed check(): tries it on the contract's large case too, and times it if it is right there.
  void time(Launcher& launcher, CheckResult& check_result);

 private:
  const std::vector<Case>& cases();
  void simulate_cases(Launcher& launcher, CheckResult& check_result, const std::stop_token& stop);

  const Contract& contract_;
  std::vector<Case> cases_;
  std::optional<Case> timed_case_;
};

}  // namespace warpscope::user_code
