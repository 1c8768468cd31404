#pragma once

#include <array>
#include <span>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "workloads/genes/model/problem.hpp"
#include "workloads/genes/model/views.hpp"

namespace warpscope::genes {

// An array on a run's side, made from one on the host.
template <class T>
Memory uploaded(const std::vector<T>& values, Where where, const Context& context) {
  const auto bytes = static_cast<std::int64_t>(values.size() * sizeof(T));
  Memory memory(where, std::max<std::int64_t>(bytes, 1));
  if (bytes > 0) context.copy(where, memory.data(), values.data(), bytes);
  context.finish(where);
  return memory;
}

// Blocks that each take all the genes of some runs, with `rows` threads striding over the genes of each.
Decomposition in_columns(const GenesProblem& problem, std::int64_t runs, std::int64_t rows, bool stages_them);

// What every implementation has: the network, each run's weights, its levels before and after a step, and its clock.
class EnsembleRun : public BaseRun<GenesProblem> {
 public:
  using Maker = std::unique_ptr<EnsembleRun> (*)(std::shared_ptr<const Problem>, const Values& knobs, Context&);

  EnsembleRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where);
  static double memory_bytes(const Problem& problem);

  Progress advance(std::int64_t target, std::int64_t max_items) final;
  [[nodiscard]] Region bounds(std::size_t field) const final;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const final;
  void write(std::size_t field, const Band& band) final;
  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override;
  [[nodiscard]] Decomposition decomposition() const final;

  [[nodiscard]] Model model() const;
  [[nodiscard]] const float* levels() const { return levels_[front_].data<float>(); }
  // Levels of a field that is not the first: the activations, or a copy of the first step's levels.
  [[nodiscard]] float* second_field() const { return second_field_.data<float>(); }
  // Attempts at a stride, for each run and step since the last restart or change.
  [[nodiscard]] double attempts_a_step() const;

  void draw_starts();
  // Takes every run's weights and levels from the host, and goes to step 0.
  void restart_with(std::span<const float> weights, std::span<const float> levels);

  void advance_to(std::int64_t target);

  // Another run of the same implementation, with the same knobs.
  [[nodiscard]] std::unique_ptr<EnsembleRun> twin(const GenesProblem& other) const {
    return maker(std::make_shared<const GenesProblem>(other), knobs(), context());
  }
  Maker maker = nullptr;

 protected:
  struct Slice {
    std::int64_t items = 0;
    std::int64_t steps = 0;  // that it completed, leaving their result in next_levels()
  };

  // Works on up to `steps` steps of one duration. It is called until they are complete, or the step is dropped.
  virtual Slice work(std::int64_t steps, std::int64_t max_items) = 0;
  [[nodiscard]] virtual Decomposition decompose() const = 0;
  // False while a kernel is being compiled.
  virtual bool ready() { return true; }
  // The levels or the problem were changed from outside.
  virtual void state_changed() {}

  [[nodiscard]] float* next_levels() const { return levels_[1 - front_].data<float>(); }
  [[nodiscard]] Clock* clocks() const { return clocks_.data<Clock>(); }
  [[nodiscard]] Pacing pacing() const { return problem().pacing(step()); }
  [[nodiscard]] std::int64_t level_bytes() const { return problem().items() * std::int64_t{sizeof(float)}; }
  [[nodiscard]] std::int64_t items_done() const { return items_done_; }  // of the step under way
  // The arithmetic of an average step, with so many bytes for each attempt and for each step, in one run.
  [[nodiscard]] Cost cost_with(double attempt_bytes, double step_bytes, std::string traffic) const;

 private:
  void drop_partial_step() final;
  [[nodiscard]] MutableBand band_of(std::size_t field, const Region& region) const;
  [[nodiscard]] std::int64_t steps_to_fuse(std::int64_t target) const;
  void draw_weights();
  void hold_genes();
  void reset_clocks();

  Memory first_;
  Memory source_;
  Memory edge_weights_;  // GenesProblem::weights
  Memory weights_;
  Memory basal_;
  std::array<Memory, 2> levels_;
  Memory second_field_;
  Memory clocks_;

  int front_ = 0;
  std::int64_t items_done_ = 0;
  std::int64_t steps_counted_ = 0;
};

// Takes each run through whole steps in one go. A slice is several steps of all the runs, or one step of some.
class WholeRun : public EnsembleRun {
 public:
  using EnsembleRun::EnsembleRun;
  [[nodiscard]] Cost cost() const override;

 protected:
  virtual void integrate(const Integration& integration) = 0;

 private:
  Slice work(std::int64_t steps, std::int64_t max_items) final;
};

// Takes all the genes of all the runs through one stage at a time, so that a run may be of any size.
class StageByStageRun : public EnsembleRun {
 public:
  StageByStageRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where);
  static double memory_bytes(const Problem& problem);
  [[nodiscard]] Cost cost() const override;

 protected:
  virtual void compute(const Stage& stage) = 0;

 private:
  Slice work(std::int64_t steps, std::int64_t max_items) final;
  [[nodiscard]] Stage stage(int index) const;

  std::array<Memory, 2> trials_;
  Memory result_;
  Memory error_;
};

}  // namespace warpscope::genes
