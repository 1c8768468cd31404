// A session's rounds: the panes advance in turn, and are then compared.

#include <algorithm>
#include <limits>

#include "core/stopwatch.hpp"
#include "engine/model/open_fields.hpp"
#include "engine/session/session.hpp"

namespace warpscope {
namespace {

constexpr double slice_seconds = 0.002;
// A frame does fewer steps than were asked for rather than freeze the picture.
constexpr double longest_round_seconds = 0.05;
constexpr double most_frames_owed = 8;

}  // namespace

// A one-shot run ends at the last step. An evolving one pauses there, and may then go on.
std::int64_t Session::limit(const Pane& pane) const {
  constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
  const std::int64_t last = problem_->last_step.value_or(never);
  return workload_.about().evolves && pane.runner.step() >= last ? never : last;
}

bool Session::steps_wanted() const {
  const bool room = std::ranges::any_of(panes_, [&](const Pane& pane) { return pane.runner.step() < limit(pane); });
  return room && (steps_owed_ > 0 || running_);
}

// A running session waits for each frame's picture, so the screen sets its pace.
bool Session::has_work() const { return round_open_ || (steps_wanted() && (steps_owed_ > 0 || !picture_owed_)); }

void Session::work() {
  try {
    if (!round_open_) open_round();
    work_on_round();
  } catch (const OutOfRoom&) {
    // Every pane has held the state of the one furthest behind.
    set_running(false);
    round_open_ = false;
    for (Pane& pane : panes_) pane.target = pane.runner.step();
    if (lockstep()) level_with(*std::ranges::min_element(panes_, {}, &Pane::target));
    review();
    throw;
  } catch (...) {
    set_running(false);
    round_open_ = false;
    throw;
  }
}

double Session::affordable_steps() const {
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

void Session::open_round() {
  remember_steps();
  const std::int64_t wanted = steps_owed_ > 0 ? steps_owed_ : pace_.steps_per_frame;
  const auto steps = static_cast<std::int64_t>(std::clamp(affordable_steps(), 1.0, static_cast<double>(wanted)));

  round_timed_ = !lockstep() && steps_owed_ == 0;
  // Steps that were asked for go on past an evolving run's last step, so they must not be lost there.
  const std::int64_t to_limit = limit(panes_.front()) - panes_.front().runner.step();
  steps_owed_ =
      std::max<std::int64_t>(steps_owed_ - (workload_.about().evolves ? std::min(steps, to_limit) : steps), 0);
  for (Pane& pane : panes_) {
    const std::int64_t room = limit(pane) - pane.runner.step();
    pane.target = pane.runner.step() + (round_timed_ ? room : std::min(steps, room));
    // A pane that overran pays it back, unless it was a hiccup of many frames. Time that it could not use is lost.
    if (round_timed_)
      pane.credit = std::clamp(pane.credit, -most_frames_owed * pace_.seconds_per_frame, 0.0) + pace_.seconds_per_frame;
  }
  round_open_ = true;
}

bool Session::due(const Pane& pane) const {
  return pane.runner.step() < pane.target && (!round_timed_ || pane.credit > 0);
}

void Session::work_on_round() {
  // One-shot panes take turns, so that a fast one is not kept waiting for the whole of a slow one's step.
  const auto is_due = [&](const Pane& each) { return due(each); };
  auto pane = std::find_if(panes_.begin() + std::min(next_turn_, std::ssize(panes_)), panes_.end(), is_due);
  if (pane == panes_.end()) pane = std::ranges::find_if(panes_, is_due);
  if (pane != panes_.end()) {
    if (!workload_.about().evolves) next_turn_ = pane - panes_.begin() + 1;
    const double seconds = round_timed_ ? std::min(pace_.seconds_per_frame, slice_seconds) : slice_seconds;
    const std::int64_t stop = next_stop(*pane);
    const Runner::Slice slice = pane->runner.advance(stop, seconds);
    if (pane->watcher && pane->runner.step() == stop) {
      watch(*pane);
      if (round_timed_) pane->credit -= pane->watching_seconds;
    }
    pane->waiting = slice.waiting;
    if (round_timed_ && slice.items > 0) pane->credit -= slice.seconds;
    return;
  }
  round_open_ = false;
  picture_owed_ = true;
  const bool at_last_step = workload_.about().evolves && panes_.front().runner.step() == problem_->last_step;
  if (at_last_step && steps_owed_ == 0) set_running(false);
  for (Pane& each : panes_) each.target = each.runner.step();
  const bool differed = any_differs();
  const Stopwatch reviewing;
  review();
  overheads_.comparing += reviewing.seconds();
  if (pauses_at_difference_ && !differed && any_differs()) {
    set_running(false);
    paused_by_difference_ = panes_.front().runner.step();
  }
}

bool Session::any_differs() const {
  return std::ranges::any_of(panes_, [](const Pane& pane) { return pane.difference && pane.difference->count != 0; });
}

// Commands act on panes that are level. If a slow pane would hold them up, it takes the state of the one ahead.
void Session::cut_round_short() {
  if (!round_open_) return;
  const Stopwatch stopwatch;
  while (round_open_ && stopwatch.seconds() < 2 * longest_round_seconds) work();
  if (!round_open_) return;
  round_open_ = false;
  for (Pane& pane : panes_) pane.target = pane.runner.step();
  if (lockstep()) level_with(furthest());
}

const Session::Pane& Session::furthest() const {
  return *std::ranges::max_element(panes_, {}, [](const Pane& pane) { return pane.runner.step(); });
}

// One-shot panes keep what they have, and compute the rest.
void Session::level_with(const Pane& leader) {
  for (Pane& pane : panes_) {
    if (&pane == &leader) continue;
    if (workload_.about().evolves) pane.runner.take_over(leader.runner);
    pane.target = leader.runner.step();
    pane.readings = leader.readings;
  }
}

// Compares the panes and takes their readings.
void Session::review() {
  ++revision_;
  for (Pane& pane : panes_) {
    pane.waiting = false;
    pane.difference.reset();
    pane.digest = workload_.digest(pane.runner.run(), context_);
    pane.decomposition = pane.runner.run().decomposition();
    watch(pane);
  }
  read_probed();
  // A one-shot pane that started over computes its way back first.
  round_timed_ = false;
  round_open_ = std::ranges::any_of(panes_, [&](const Pane& pane) { return due(pane); });
  if (round_open_ || panes_.empty()) return;

  const Runner& baseline = panes_.front().runner;
  if (!workload_.about().evolves && baseline.step() == problem_->first_step) return;  // nothing is computed yet
  for (Pane& pane : panes_) {
    if (lockstep() && &pane.runner != &baseline) {
      pane.difference = compare(*problem_, baseline.run(), pane.runner.run(), context_);
    }
    pane.readings.record(pane.runner.step(), workload_.take_readings(pane.runner.run(), context_));
  }
}

}  // namespace warpscope
