#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::test {

// A one-shot workload of floats, as unlike Life as can be: the height of a circular wave, on a field that is centred
// on the origin. It has `reference`, `cpu` and `global`.
class RippleWorkload : public Workload {
 public:
  static constexpr double tolerance = 1e-4;

  explicit RippleWorkload(bool with_faults = false);

  [[nodiscard]] std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const override;
  void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const override;
  [[nodiscard]] Json report(const Problem& problem, const Run& run, Context& context) const override;
};

// Adds three implementations that are wrong only at (0, 0): `too-high` by twice the tolerance, `not-a-number`, and
// `wrong-when-wide`, which is wrong only in a field over 100 wide.
struct FaultyRippleWorkload : RippleWorkload {
  FaultyRippleWorkload() : RippleWorkload(true) {}
};

}  // namespace warpscope::test
