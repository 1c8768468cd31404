#pragma once

#include "engine/model/base_run.hpp"
#include "workloads/life/model/problem.hpp"

namespace warpscope::life {

struct Coverage;

// What Life asks of its own runs, beyond what the engine does. A band that is written may be of bits or of bytes,
// whatever the field's type, and states that the rule lacks become empty.
class LifeRun : public BaseRun<LifeProblem> {
 public:
  using BaseRun::BaseRun;
  // The cells that are not empty.
  [[nodiscard]] virtual std::int64_t population() const = 0;
  // Adds every cell to a picture from far out, if it has a quicker way than a band at a time.
  [[nodiscard]] virtual bool cover(const Coverage& /*coverage*/) const { return false; }
};

}  // namespace warpscope::life
