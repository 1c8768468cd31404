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

  // It then pauses after a round in which a pane came to differ.
  void set_pausing_at_difference(bool pausing) { pauses_at_difference_ = pausing; }

  // Takes up a saved scene's pace, and does `steps` steps first even if it is not `running`.
  void resume(const Pace& pace, bool running, std::int64_t steps);

  [[nodiscard]] bool has_work() const;
  [[nodiscard]] bool between_rounds() const { return !round_open_; }

  // Does one slice, and calls `before_round` if that opens a round. If it throws, the scheduler pauses.
  void work(const std::function<void()>& before_round = {});

  // A running session starts no round until the last one's picture has been painted, so the screen sets its pace.
  void note_picture() { picture_owed_ = false; }

  // Before a command, which needs the panes at one step. A slow pane holds it up for 100 ms at most, and is then sent
  // to the step of the one ahead.
  void finish_round();

  // After a command: renews the panes' readings and differences, or opens a round if a pane has steps to make up first.
  void settle();

  // For panes that have gone, or gone back to their start: forgets the round, and the steps that were asked for.
  void drop_work();

  // Fills in its part of a snapshot.
  void describe(Snapshot& snapshot) const;

 private:
  [[nodiscard]] const Stepping& stepping() const { return panes_.workload().stepping(); }
  [[nodiscard]] std::int64_t room_of(const Runner& runner) const;
  [[nodiscard]] bool steps_wanted() const;
  [[nodiscard]] double affordable_steps() const;
  [[nodiscard]] bool due(const Pane& pane) const;
  [[nodiscard]] std::int64_t slice_target(const Pane& pane) const;
  void open_round();
  void advance(Pane& pane);
  void close_round();
  void stop_where_they_are();

  PaneSet& panes_;
  WallClock clock_;

  Pace pace_;
  bool running_ = false;
  std::int64_t steps_owed_ = 0;
  bool pauses_at_difference_ = false;
  std::optional<std::int64_t> paused_by_difference_;

  bool round_open_ = false;
  bool round_timed_ = false;  // the panes get equal time, and not equal steps
  bool picture_owed_ = false;
  std::size_t next_turn_ = 0;
  double comparing_seconds_ = 0;
};

}  // namespace warpscope
