#pragma once

#include "engine/model/knobs.hpp"
#include "workloads/rays/runs/direction_kernels.hpp"
#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::rays {

// The base of every implementation but `reference`. They differ in how they trace a tile, and share the fixed-point
// sums and the edge term.
class SummingRun : public SweepRun {
 public:
  static constexpr int most_directions = 256;  // in one launch

  SummingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where);

 protected:
  virtual void trace(const Tile& tile) = 0;
  // The group of `count` directions that starts at the present one. Its sums are not cleared.
  [[nodiscard]] DirectionGroup direction_group(int count);
  void clear_sums(const DirectionGroup& group) const;
  // Adds the edge term, and writes a row of results for each direction.
  void finish(const DirectionGroup& group, double* rows) const;
  // For grain(). The edge term numbers the pieces of all those directions with an int.
  [[nodiscard]] int most_directions_together() const {
    return std::min(most_directions, INT_MAX / std::max(edge_list_.pieces, 1));
  }

 private:
  void adopt_problem() final;
  void begin_direction(const RayGrid& ray_grid) final;
  void trace_rows(const RayGrid& ray_grid, int first_row, int end_row) final;
  void end_direction(const RayGrid& ray_grid, double* amplitudes, double* counts) final;

  std::vector<Edge> edges_;
  Scratch edges_copy_;
  EdgeList edge_list_{};
  Scratch sums_;
  // The setups of the next few directions, which are copied to the run's memory together.
  std::int64_t first_setup_ = 0;
  std::vector<TraceSetup> setups_;
  Scratch setups_copy_;
  const TraceSetup* run_setups_ = nullptr;
};

// Blocks of up to 128 threads leave room in shared memory for the deepest tree's stacks.
inline Parameter ray_block_knob() { return block_knob(64, {"32", "64", "96", "128"}); }

class GpuRun : public SummingRun {
 public:
  GpuRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : SummingRun(std::move(problem), knobs, context, Where::device) {}

 protected:
  [[nodiscard]] int threads() const { return knob("block"); }
};

}  // namespace warpscope::rays
