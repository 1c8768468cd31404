#pragma once

#include <cstdint>
#include <span>

#include "engine/model/run.hpp"

namespace warpscope {

// How a workload's steps follow one another, and what the engine must do about it. A workload names one of two:
//
//   evolving()  Each step follows from the state before it, as in Life. The state is what a pane shows, so it is copied
//               to a new run, saved in scenes and edited. The last step is only a place to pause.
//   one_shot()  Each step follows from the input alone, as the directions of Rays do. A new run computes its result
//               afresh, so that a pane shows only its own work. The last step is the end.
class Stepping {
 public:
  Stepping() = default;
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  virtual ~Stepping() = default;

  // Whether the fields are a state, which the settings and the step may not be enough to make again.
  [[nodiscard]] virtual bool keeps_state() const = 0;

  // Makes `to`, a new run of `problem`, take the place of `from`, whose problem may have other live parameters.
  virtual void hand_over(const Run& from, const Problem& from_problem, Run& to, const Problem& problem,
                         Context& context) const = 0;

  // Helps a run that has fallen behind another of the same problem. It computes whatever is then left.
  virtual void catch_up(const Run& leader, Run& follower, const Problem& problem, Context& context) const = 0;

  // Called after a run has accepted new live parameters or knobs.
  virtual void after_retune(Run& run, const Problem& problem) const = 0;

  // The step that a pane which was going to `target` must reach after a live change, even when paused.
  [[nodiscard]] virtual std::int64_t target_after_change(const Problem& problem, std::int64_t target) const = 0;

  // Whether the fields hold anything to compare at this step.
  [[nodiscard]] virtual bool has_result(const Problem& problem, std::int64_t step) const = 0;

  // The step at which a run that is now at `step` must next stop.
  [[nodiscard]] virtual std::int64_t next_stop(const Problem& problem, std::int64_t step) const = 0;

  // Whether a running session pauses on reaching this step.
  [[nodiscard]] virtual bool pauses_at(const Problem& problem, std::int64_t step) const = 0;

  // How many of `steps` that the user asked for are dealt with by a round that has `room` before its stop.
  [[nodiscard]] virtual std::int64_t steps_served(std::int64_t steps, std::int64_t room) const = 0;

  // The pane that gets the first chance of the next slice, after `pane` has had one.
  [[nodiscard]] virtual std::size_t next_turn(std::size_t pane) const = 0;

  // Which of the panes at these steps the others join, when they return to lockstep.
  [[nodiscard]] virtual std::size_t leader(std::span<const std::int64_t> steps) const = 0;

  // For a race: how many of a job's steps to time, if `enough` independent ones would stand for the rest.
  [[nodiscard]] virtual std::int64_t steps_to_time(std::int64_t job_steps, std::int64_t enough) const = 0;

  // For a race: how many steps to cross-check, if there is time for `affordable`.
  [[nodiscard]] virtual std::int64_t steps_to_cross_check(const Problem& problem, std::int64_t timed_steps,
                                                          double affordable) const = 0;
};

const Stepping& evolving();
const Stepping& one_shot();

}  // namespace warpscope
