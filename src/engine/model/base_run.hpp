#pragma once

#include <memory>
#include <string_view>

#include "engine/data/context.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// What every run keeps: its problem, its knobs, the machine, and the count of its steps. A workload derives its own
// base run from this, with the arrays and the slicing that its implementations share:
//
//   class WaveRun : public BaseRun<WaveProblem> {
//     Progress advance(std::int64_t target, std::int64_t max_items) override {
//       ...compute some rows, from next_row_ on...
//       if (next_row_ == problem().height) complete_steps(1);
//     }
//     void drop_partial_step() override { next_row_ = 0; }
//   };
template <class ProblemType>
class BaseRun : public Run {
 public:
  // `problem` must be a ProblemType.
  BaseRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where)
      : problem_(std::move(problem)), knobs_(std::move(knobs)), context_(context), where_(where) {}

  [[nodiscard]] Where where() const final { return where_; }
  [[nodiscard]] std::int64_t step() const override { return step_; }
  void set_step(std::int64_t step) override {
    step_ = step;
    drop_partial_step();
  }

  [[nodiscard]] const ProblemType& problem() const { return static_cast<const ProblemType&>(*problem_); }

 protected:
  [[nodiscard]] const Values& knobs() const { return knobs_; }
  [[nodiscard]] int knob(std::string_view name) const { return static_cast<int>(knobs_.integer(name)); }
  [[nodiscard]] Context& context() const { return context_; }

  // The stream to launch kernels in. It needs a GPU.
  [[nodiscard]] CUstream_st* stream() const { return context_.stream().get(); }

  // For advance(): counts steps that are now complete.
  void complete_steps(std::int64_t count) { step_ += count; }

  // Called by set_step(): forgets how far the step under way had got.
  virtual void drop_partial_step() {}

  // For retune(), once it has decided that the run can go on.
  void adopt(std::shared_ptr<const Problem> problem, const Values& knobs) {
    problem_ = std::move(problem);
    knobs_ = knobs;
  }

 private:
  std::shared_ptr<const Problem> problem_;
  Values knobs_;
  Context& context_;
  Where where_;
  std::int64_t step_ = 0;
};

}  // namespace warpscope
