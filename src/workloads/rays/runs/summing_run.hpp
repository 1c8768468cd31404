#pragma once

#include "engine/model/knobs.hpp"
#include "workloads/rays/runs/direction_kernels.hpp"
#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::rays {

// Every implementation but `reference`. They differ in how they trace a tile, and share the sums and the edge term.
class SummingRun : public SweepRun {
 public:
  SummingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where);

 protected:
  virtual void trace(const Tile& tile) = 0;
  // So many directions from the present one, with their sums as they stand.
  [[nodiscard]] Volley volley(int count);
  void clear_sums(const Volley& volley) const;
  // Adds the edge term, and writes a row of results for each direction.
  void finish(const Volley& volley, double* rows) const;
  [[nodiscard]] int edge_pieces() const { return edge_list_.pieces; }

 private:
  void adopt_problem() final;
  void begin_direction(const Launch& launch) final;
  void trace_rows(const Launch& launch, int first_row, int end_row) final;
  void end_direction(const Launch& launch, double* amplitudes, double* counts) final;

  std::vector<Edge> edges_;
  Scratch edges_copy_;
  EdgeList edge_list_{};
  Scratch sums_;
  // Some directions' shots, which go to the run's side together.
  std::int64_t first_shot_ = 0;
  std::vector<Shot> shots_;
  Scratch shots_copy_;
  const Shot* own_shots_ = nullptr;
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
