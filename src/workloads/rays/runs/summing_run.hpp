#pragma once

#include "engine/model/knobs.hpp"
#include "workloads/rays/runs/direction_kernels.hpp"
#include "workloads/rays/runs/second_pass.hpp"
#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::rays {

// The base of every implementation but `reference`. They differ in how they trace a tile, and share the fixed-point
// sums, the edge term and the second pass.
class SummingRun : public SweepRun {
 public:
  static constexpr int most_directions = 256;  // in one launch

  SummingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where);

  [[nodiscard]] std::vector<KernelArray> arrays() const override;

  // `own_tree` says that the implementation walks the oriented tree itself.
  template <Where place, bool own_tree = false>
  static double memory_bytes(const Problem& problem) {
    return SweepRun::memory_bytes<place>(problem) + shared_bytes(as_rays(problem), place, own_tree);
  }

 protected:
  virtual void trace(const Tile& tile) = 0;
  // The group of `count` directions that starts at the present one. Its sums are not cleared.
  [[nodiscard]] DirectionGroup direction_group(int count);
  void clear_sums(const DirectionGroup& group) const;
  // Adds the edge term and the second pass, and writes a row of results for each direction.
  void finish(const DirectionGroup& group, double* rows);
  // It is built and uploaded when it is first asked for.
  const OrientedNode* oriented_nodes();
  // For grain(). The edge term numbers the pieces of all those directions with an int.
  [[nodiscard]] int most_directions_together() const {
    return std::min(most_directions, INT_MAX / std::max(edge_list_.pieces, 1));
  }

 private:
  void adopt_problem() final;
  void begin_direction(const RayGrid& ray_grid) final;
  void trace_rows(const RayGrid& ray_grid, int first_row, int end_row) final;
  void end_first_pass(const RayGrid& ray_grid) final;
  void split_rows(const RayGrid& ray_grid, int first_row, int end_row) final;
  void end_direction(double* amplitudes, double* counts) final;
  [[nodiscard]] std::vector<const void*> common_kernels() const final { return SecondPass::kernels(); }

  static double shared_bytes(const RaysProblem& problem, Where where, bool own_tree);
  void add_edges_and_plan(const DirectionGroup& group);
  void split(const DirectionGroup& group, int first_row, int end_row);

  std::vector<Edge> edges_;
  Scratch edges_copy_;
  EdgeList edge_list_{};
  std::optional<SideStream> side_;
  Scratch sums_;
  SecondPass second_pass_{where(), context()};
  Scratch nodes_copy_;
  std::span<const OrientedNode> nodes_;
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
