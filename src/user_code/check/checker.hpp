#pragma once

#include <optional>
#include <stop_token>

#include "user_code/check/findings.hpp"

namespace warpscope::user_code {

struct Timing {
  std::string size;
  double median_seconds = 0;
  double spread = 0;  // the interquartile range over the median
  double items_per_second = 0;
  double bytes_per_second = 0;  // with each array counted once
};

struct CheckResult {
  std::vector<Trial> trials;      // they end at a crash, or at the time limit
  std::vector<Finding> findings;  // none if it passed
  std::optional<Timing> timing;   // a wrong kernel gets none

  [[nodiscard]] bool passed() const { return findings.empty(); }
  // The trial that shows the first finding. It must not have passed.
  [[nodiscard]] const Trial& failure() const { return trials.at(findings.at(0).trial); }
  // Of that trial if it printed anything, or else of the first that did.
  [[nodiscard]] std::string printed() const;
};

// Tries kernels on a contract's cases, which it solves once.
class Checker {
 public:
  explicit Checker(const Contract& contract) : contract_(contract) {}

  // Throws MachineError, or Cancelled.
  CheckResult check(Launcher& launcher, const std::stop_token& stop = {});
  // Tries a kernel that has passed on the large case too, and times it if it is right there.
  void time(Launcher& launcher, CheckResult& check_result);

 private:
  const Contract& contract_;
  std::vector<Case> cases_;
  std::optional<Case> timed_case_;
};

}  // namespace warpscope::user_code
