#pragma once

#include "engine/model/base_run.hpp"
#include "workloads/life/model/problem.hpp"

namespace warpscope::life {

struct Coverage;

// The base of Life's built-in runs, with what Life needs beyond the engine's Run. write() accepts a band of bits or of
// bytes, whatever the field's type, and cells in states that the rule lacks become empty.
class LifeRun : public BaseRun<LifeProblem> {
 public:
  using BaseRun::BaseRun;
  // The number of cells that are not empty.
  [[nodiscard]] virtual std::int64_t population() const = 0;
  // Adds every cell to the coverage of a zoomed-out picture, if the run has a quicker way to do so than reading a band
  // at a time. Otherwise, it returns false and does nothing.
  [[nodiscard]] virtual bool cover(const Coverage& /*coverage*/) const { return false; }
};

}  // namespace warpscope::life
