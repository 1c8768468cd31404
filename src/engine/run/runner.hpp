#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>

#include "core/files/image.hpp"
#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"
#include "engine/model/workload.hpp"
#include "engine/run/slice_sizer.hpp"

namespace warpscope {

class RunFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Drives one run in timed slices. A pane, a command, a check and a race each use one.
class Runner {
 public:
  struct Slice {
    std::int64_t items = 0;
    double seconds = 0;
    bool waiting = false;
    double elapsed = 0;  // see WorkTime
  };

  // Throws MachineError if the implementation cannot run the problem here. Call rewind() or take_over() next.
  Runner(const Workload& workload, const Candidate& candidate, std::shared_ptr<const Problem> problem,
         Context& context);

  [[nodiscard]] const Candidate& candidate() const { return candidate_; }  // with every knob
  [[nodiscard]] const Implementation& implementation() const { return *candidate_.implementation; }
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] Run& run() const { return *run_; }
  [[nodiscard]] std::int64_t step() const { return run_->step(); }

  // Throws RunFailed, with the reason, if the run has stopped computing.
  void require_no_failure() const;

  // Goes to the problem's first step.
  void rewind();
  // Takes the place of another runner, in the way of the workload's Stepping.
  void take_over(const Runner& other);
  // Keeps the state, through a new run if the present one cannot adapt.
  void retune(std::shared_ptr<const Problem> problem, const Values& knobs);

  // One slice that lasts about `seconds`, or until the target.
  Slice advance(std::int64_t target, double seconds);
  // One slice of about `max_items`.
  Slice advance_items(std::int64_t target, std::int64_t max_items);
  // Slices until the target, with a call after each. Returns the seconds that they took.
  double advance_to(std::int64_t target, const std::function<void()>& after_slice = {});

  // The median of the latest measurements. Empty until there is one.
  [[nodiscard]] std::optional<double> seconds_per_step() const;
  void forget_timings();

  // The canvas may be on either side. The picture is complete on return.
  void paint(const View& view, const Canvas& canvas) const;
  // The workload's subject, for saving.
  [[nodiscard]] Image picture() const;
  [[nodiscard]] Image picture(const View& view) const;

 private:
  void record(const Slice& slice, bool reached_target);

  const Workload* workload_;
  Context* context_;
  Candidate candidate_;
  std::shared_ptr<const Problem> problem_;
  std::unique_ptr<Run> run_;

  SliceSizer sizer_;
  bool warm_ = false;
  Slice unrecorded_;
  std::deque<double> step_times_;
};

}  // namespace warpscope
