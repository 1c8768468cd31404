#pragma once

#include <array>
#include <span>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "workloads/genes/model/problem.hpp"
#include "workloads/genes/model/views.hpp"

namespace warpscope::genes {

// Returns a copy of a host array, on the host or the device.
template <class T>
Memory uploaded(const std::vector<T>& values, Where where, const Context& context) {
  const auto bytes = static_cast<std::int64_t>(values.size() * sizeof(T));
  Memory memory(where, std::max<std::int64_t>(bytes, 1));
  if (bytes > 0) context.copy(where, memory.data(), values.data(), bytes);
  context.finish(where);
  return memory;
}

// The decomposition in which each block takes all the genes of `runs` runs, with `rows` threads striding over the genes
// of each run.
Decomposition in_columns(const GenesProblem& problem, std::int64_t runs, std::int64_t rows, bool staged);

// The block of the teaching kernels, with so many threads: its width is along the runs, and its height along the genes.
Size block_of_items(const GenesProblem& problem, std::int64_t threads);
// Their decomposition, whose blocks are numbered in one line.
Decomposition in_blocks_of_items(const GenesProblem& problem, std::int64_t threads);

// The base of every Genes implementation. One EnsembleRun, which is a Run of the engine, holds all the runs of an
// ensemble (see model/model.hpp for the terms). It keeps the network, and each run's weights, its levels before and
// after a step, and its controller.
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
  [[nodiscard]] std::vector<KernelArray> arrays() const override;

  [[nodiscard]] Model model() const;
  [[nodiscard]] const float* levels() const { return levels_[front_].data<float>(); }
  // The values of field 1: the activations, or a copy of the levels after the first step. Null if there is no such
  // array.
  [[nodiscard]] float* second_field() const { return second_field_.data<float>(); }

  void draw_starts();
  // Takes every run's weights and levels from the host, and goes to step 0.
  void restart_with(std::span<const float> weights, std::span<const float> levels);

  void advance_to(std::int64_t target);

  // Starts an ensemble for another problem, with the same implementation and knobs.
  [[nodiscard]] std::unique_ptr<EnsembleRun> start_another(const GenesProblem& other) const {
    return maker(std::make_shared<const GenesProblem>(other), knobs(), context());
  }
  Maker maker = nullptr;

 protected:
  struct Slice {
    std::int64_t items = 0;
    std::int64_t steps = 0;  // the steps that the slice completed, whose result is in next_levels()
  };

  // Computes one slice, of about `max_items`, of up to `steps` steps of equal duration. It is called again until a step
  // is complete, or until the partial step is dropped.
  virtual Slice work(std::int64_t steps, std::int64_t max_items) = 0;
  [[nodiscard]] virtual Decomposition decompose() const = 0;
  // False while a kernel is being compiled.
  virtual bool ready() { return true; }
  // Called when the levels or the problem have been changed from outside.
  virtual void state_changed() {}

  [[nodiscard]] float* next_levels() const { return levels_[1 - front_].data<float>(); }
  [[nodiscard]] SubstepController* controllers() const { return controllers_.data<SubstepController>(); }
  [[nodiscard]] SubstepLimits substep_limits() const { return problem().substep_limits(step()); }
  [[nodiscard]] std::int64_t level_bytes() const { return problem().items() * std::int64_t{sizeof(float)}; }
  [[nodiscard]] std::int64_t items_done() const { return items_done_; }  // of the step under way
  // An array with a float for each gene of each run.
  [[nodiscard]] KernelArray array_of_levels(std::string name, const void* start) const;

 private:
  void drop_partial_step() final;
  [[nodiscard]] MutableBand band_of(std::size_t field, const Region& region) const;
  [[nodiscard]] std::int64_t steps_to_fuse(std::int64_t target) const;
  void draw_weights();
  void hold_genes();
  void reset_controllers();

  Memory first_;
  Memory source_;
  Memory edge_weights_;  // GenesProblem::weights
  Memory weights_;
  Memory basal_;
  std::array<Memory, 2> levels_;
  Memory second_field_;
  Memory controllers_;

  int front_ = 0;
  std::int64_t items_done_ = 0;
};

// The base of the implementations that take each run through whole steps in one launch, with all the stages and
// substeps fused. A slice is either several steps of all the runs, or one step of some of them, or on the host a part
// of that.
class FusedRun : public EnsembleRun {
 public:
  using EnsembleRun::EnsembleRun;

 protected:
  virtual void integrate(const Integration& integration) = 0;

 private:
  Slice work(std::int64_t steps, std::int64_t max_items) final;
  [[nodiscard]] int parts_of_step() const;

  // The runs that are being taken through the present step, and how many of its parts they have done.
  int first_run_ = 0;
  int end_run_ = 0;
  int parts_done_ = 0;
};

// The base of the implementations that compute one Runge-Kutta stage at a time, for all the genes of all the runs. The
// stages are kept in the run's memory, so the network may be of any size.
class StageByStageRun : public EnsembleRun {
 public:
  StageByStageRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where);
  static double memory_bytes(const Problem& problem);
  [[nodiscard]] std::vector<KernelArray> arrays() const override;

 protected:
  virtual void compute(const Stage& stage) = 0;

 private:
  Slice work(std::int64_t steps, std::int64_t max_items) final;
  [[nodiscard]] Stage stage(int index) const;

  std::array<Memory, 2> trials_;
  Memory result_;
  Memory error_;
  int next_stage_ = 0;  // of the attempt under way
  double left_ = 0;     // the time that the slowest run has yet to cover in this step
};

}  // namespace warpscope::genes
