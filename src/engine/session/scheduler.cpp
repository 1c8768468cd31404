#include "engine/session/scheduler.hpp"

#include <algorithm>

#include "engine/model/open_fields.hpp"

namespace warpscope {
namespace {

constexpr double slice_seconds = 0.002;
// A round does fewer steps than were asked for rather than freeze the picture.
constexpr double longest_round_seconds = 0.05;
constexpr double most_frames_owed = 8;
constexpr std::int64_t most_steps_owed = 8 * Pace::longest_leap;

}  // namespace

void Scheduler::set_pace(const Pace& pace) {
  const bool new_mode = pace.mode != pace_.mode;
  if (new_mode) finish_round();
  pace_ = pace;
  // The old timings are dropped, because a kernel that fuses steps has a different speed at a different pace. A
  // one-shot workload keeps its timings, since a finished result would not be timed again.
  if (stepping().keeps_state()) {
    for (Pane& pane : panes_) pane.runner.forget_timings();
  }
  if (!new_mode || panes_.empty()) return;
  if (lockstep()) panes_.level_with(stepping().leader(panes_.steps()));
  settle();
}

void Scheduler::set_running(bool running) {
  running_ = running;
  paused_by_difference_.reset();
  steps_owed_ = 0;
  round_is_owed_ = false;
}

void Scheduler::step(std::int64_t steps) {
  running_ = false;
  paused_by_difference_.reset();
  steps_owed_ = std::min(steps_owed_, most_steps_owed) + steps;
}

bool Scheduler::leaping() const {
  return !panes_.empty() &&
         std::ranges::all_of(panes_, [](const Pane& pane) { return pane.runner.implementation().leaps; });
}

void Scheduler::resume(const Pace& pace, bool running, std::int64_t steps) {
  pace_ = pace;
  running_ = running;
  steps_owed_ = steps;
}

std::int64_t Scheduler::steps_until_stop(const Runner& runner) const {
  return stepping().next_stop(*panes_.problem(), runner.step()) - runner.step();
}

bool Scheduler::steps_wanted() const {
  const bool room = std::ranges::any_of(panes_, [&](const Pane& pane) { return steps_until_stop(pane.runner) > 0; });
  return room && (owes_steps() || running_);
}

bool Scheduler::has_work() const { return round_open_ || (steps_wanted() && (owes_steps() || !picture_owed_)); }

void Scheduler::work(const std::function<void()>& before_round) {
  try {
    if (!round_open_) {
      if (before_round) before_round();
      open_round();
    }
    for (std::size_t turn = 0; turn < panes_.size(); ++turn) {
      const std::size_t index = (next_turn_ + turn) % panes_.size();
      if (!needs_slice(panes_[index])) continue;
      next_turn_ = stepping().next_turn(index);
      advance(panes_[index]);
      return;
    }
    close_round();
  } catch (const OutOfRoom&) {
    // The panes go back to the state of the one that is furthest behind, since they have all had room for that state.
    set_running(false);
    stop_where_they_are();
    const std::vector<std::int64_t> steps = panes_.steps();
    if (lockstep()) panes_.level_with(std::ranges::min_element(steps) - steps.begin());
    settle();
    throw;
  } catch (...) {
    set_running(false);
    round_open_ = false;
    throw;
  }
}

// How many steps all the panes can do within longest_round_seconds. Watchers add their time to the last steps only.
double Scheduler::affordable_steps() const {
  double step_seconds = 0;
  double watching_seconds = 0;
  double watched_steps = 0;
  for (const Pane& pane : panes_) {
    step_seconds += pane.runner.seconds_per_step().value_or(longest_round_seconds);
    if (!pane.watcher) continue;
    watching_seconds += pane.watching_seconds;
    watched_steps = static_cast<double>(pane.watcher->steps_seen());
  }
  return std::max(longest_round_seconds / (step_seconds + watching_seconds),
                  (longest_round_seconds - watched_steps * watching_seconds) / step_seconds);
}

void Scheduler::open_round() {
  const std::int64_t wanted = owes_steps() ? steps_owed_ : pace_.steps_per_frame;
  const std::int64_t most =
      leaping() ? leap_ : static_cast<std::int64_t>(std::clamp(affordable_steps(), 1.0, static_cast<double>(wanted)));
  const std::int64_t steps = round_steps_ = std::min(wanted, most);
  round_seconds_ = 0;
  round_is_owed_ = owes_steps();
  round_timed_ = !lockstep() && !owes_steps();
  steps_owed_ =
      std::max<std::int64_t>(steps_owed_ - stepping().steps_served(steps, steps_until_stop(panes_.baseline())), 0);
  for (Pane& pane : panes_) {
    const std::int64_t room = steps_until_stop(pane.runner);
    pane.target = pane.runner.step() + (round_timed_ ? room : std::min(steps, room));
    // A pane that overran its time gets that much less in later frames, up to a limit, so that one long stall is
    // forgiven. Unused time is not carried over.
    if (round_timed_)
      pane.credit = std::clamp(pane.credit, -most_frames_owed * pace_.seconds_per_frame, 0.0) + pace_.seconds_per_frame;
  }
  // A round's first slice shares the GPU with the drawing of the last picture, and so can seem slow. If one pane always
  // had it, that pane's median time would be too long.
  next_turn_ = rounds_++;
  round_open_ = true;
}

bool Scheduler::needs_slice(const Pane& pane) const {
  return pane.runner.step() < pane.target && (!round_timed_ || pane.credit > 0);
}

// A watcher must see the last steps before a picture one at a time. With equal time, any step may be the last.
std::int64_t Scheduler::slice_target(const Pane& pane) const {
  if (!pane.watcher) return pane.target;
  const std::int64_t next = pane.runner.step() + 1;
  return round_timed_ ? next : std::max(next, pane.target - pane.watcher->steps_seen());
}

void Scheduler::advance(Pane& pane) {
  const double seconds = round_timed_ ? std::min(pace_.seconds_per_frame, slice_seconds) : slice_seconds;
  const std::int64_t target = slice_target(pane);
  const Runner::Slice slice = pane.runner.advance(target, seconds);
  if (pane.watcher && pane.runner.step() == target) {
    panes_.watch(pane);
    if (round_timed_) pane.credit -= pane.watching_seconds;
  }
  pane.waiting = slice.waiting;
  round_seconds_ += slice.elapsed;
  if (round_timed_ && slice.items > 0) pane.credit -= slice.seconds;
}

// A longer leap is often no slower. So on the way to a step that was asked for, the pictures may be a second apart.
void Scheduler::resize_leap() {
  const double quick = round_is_owed_ ? 1 : longest_round_seconds;
  if (round_seconds_ < quick && round_steps_ == leap_) leap_ = std::min(2 * leap_, Pace::longest_leap);
  if (round_seconds_ > 4 * quick) leap_ = std::max<std::int64_t>(leap_ / 2, 1);
}

void Scheduler::close_round() {
  if (leaping() && !round_timed_) resize_leap();
  stop_where_they_are();
  picture_owed_ = true;
  const std::int64_t step = panes_.baseline().step();
  if (stepping().pauses_at(*panes_.problem(), step) && !owes_steps()) set_running(false);

  const bool differed = panes_.any_differs();
  const double start = clock_();
  settle();
  comparing_seconds_ += clock_() - start;
  if (pauses_at_difference_ && !differed && panes_.any_differs()) {
    set_running(false);
    paused_by_difference_ = step;
  }
}

void Scheduler::stop_where_they_are() {
  round_open_ = false;
  for (Pane& pane : panes_) pane.target = pane.runner.step();
}

void Scheduler::finish_round() {
  const double deadline = clock_() + 2 * longest_round_seconds;
  while (round_open_ && clock_() < deadline) work();
  if (!round_open_) return;

  if (leaping() && round_is_owed_) steps_owed_ += panes_[0].target - panes_.baseline().step();
  stop_where_they_are();
  const std::vector<std::int64_t> steps = panes_.steps();
  if (lockstep()) panes_.level_with(std::ranges::max_element(steps) - steps.begin());
}

void Scheduler::settle() {
  panes_.refresh();
  round_timed_ = false;
  round_open_ = std::ranges::any_of(panes_, [&](const Pane& pane) { return needs_slice(pane); });
  if (!round_open_) panes_.take_readings(lockstep());
}

void Scheduler::drop_work() {
  round_open_ = false;
  steps_owed_ = 0;
  leap_ = 1;
  paused_by_difference_.reset();
}

void Scheduler::describe(Snapshot& snapshot) const {
  snapshot.pace = pace_;
  snapshot.leaping = leaping();
  snapshot.running = running_;
  snapshot.working = working();
  snapshot.pauses_at_difference = pauses_at_difference_;
  snapshot.paused_by_difference = paused_by_difference_;
  snapshot.overheads.comparing = comparing_seconds_;
}

}  // namespace warpscope
