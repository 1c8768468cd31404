#pragma once

#include <functional>
#include <optional>

#include "core/wall_clock.hpp"
#include "engine/session/pane_set.hpp"

namespace warpscope {

// Decides which pane advances next, and how far.
//
// The panes go in rounds, one for each picture. A round gives each pane a target step, takes them there in slices of
// about 2 ms, and then compares them. work() does one slice, so that commands get through in between.
class Scheduler {
 public:
  explicit Scheduler(PaneSet& panes, WallClock clock = steady_seconds) : panes_(panes), clock_(std::move(clock)) {}

  [[nodiscard]] const Pace& pace() const { return pace_; }
  [[nodiscard]] bool lockstep() const { return pace_.mode == Pace::Mode::lockstep; }
  void set_pace(const Pace& pace);

  [[nodiscard]] bool running() const { return running_; }
  void set_running(bool running);

  // Pauses, and advances every pane by so many more steps.
  void step(std::int64_t steps);
  [[nodiscard]] bool owes_steps() const { return steps_owed_ > 0; }

  // Whether every pane's implementation leaps. A round then has twice the steps of the last while that was quick, up to
  // the steps that are wanted.
  [[nodiscard]] bool leaping() const;

  // While this is set, the scheduler pauses after a round in which a pane first differs from the baseline.
  void set_pausing_at_difference(bool pausing) { pauses_at_difference_ = pausing; }

  // Adopts a saved scene's pace. It first does `steps` steps, to reach the scene's step, even if `running` is false.
  void resume(const Pace& pace, bool running, std::int64_t steps);

  [[nodiscard]] bool has_work() const;
  // Whether more steps are to come, now or after the next picture.
  [[nodiscard]] bool working() const { return round_open_ || steps_wanted(); }
  [[nodiscard]] bool between_rounds() const { return !round_open_; }

  // Does one slice, first calling `before_round` if the slice opens a new round. If it throws, the scheduler pauses.
  void work(const std::function<void()>& before_round = {});

  // Call this when a picture is painted. A running session starts no round until the previous round's picture has been
  // painted, so the display's frame rate sets the pace.
  void note_picture() { picture_owed_ = false; }

  // Call this before a command that needs the panes at the same step. It waits 100 ms at most for a slow pane. In
  // lockstep, the panes are then brought to the step of the one that is furthest ahead.
  void finish_round();

  // Call this after a command. It updates the panes' readings and differences, or opens a round if a pane must first
  // catch up.
  void settle();

  // Abandons the open round and any steps that were asked for. Call it when the panes are dropped or rewound.
  void drop_work();

  // Fills in the scheduler's part of a snapshot.
  void describe(Snapshot& snapshot) const;

 private:
  [[nodiscard]] const Stepping& stepping() const { return panes_.workload().stepping(); }
  [[nodiscard]] std::int64_t steps_until_stop(const Runner& runner) const;
  [[nodiscard]] bool steps_wanted() const;
  [[nodiscard]] double affordable_steps() const;
  [[nodiscard]] bool needs_slice(const Pane& pane) const;
  [[nodiscard]] std::int64_t slice_target(const Pane& pane) const;
  void open_round();
  void advance(Pane& pane);
  void resize_leap();
  void close_round();
  void stop_where_they_are();

  PaneSet& panes_;
  WallClock clock_;

  Pace pace_;
  bool running_ = false;
  std::int64_t steps_owed_ = 0;  // asked for by step(), and not yet given to a round
  bool pauses_at_difference_ = false;
  std::optional<std::int64_t> paused_by_difference_;

  bool round_open_ = false;
  bool round_timed_ = false;   // the panes get equal time, and not equal steps
  bool picture_owed_ = false;  // the last round has not been painted yet
  std::size_t next_turn_ = 0;  // the pane that is offered the next slice first
  std::size_t rounds_ = 0;     // opened so far, which picks the pane that starts the next
  double comparing_seconds_ = 0;

  std::int64_t leap_ = 1;         // the most steps of a round, while leaping
  std::int64_t round_steps_ = 0;  // of the open round
  double round_seconds_ = 0;      // its time so far
  bool round_is_owed_ = false;    // its steps came out of `steps_owed_`
};

}  // namespace warpscope
