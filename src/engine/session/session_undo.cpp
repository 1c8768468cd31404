// A session's past: undo, redo and going to a step.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/model/open_fields.hpp"
#include "engine/session/session.hpp"

namespace warpscope {

bool Session::keeps_past() const {
  return workload_.about().evolves && workload_.about().stage_is_field && problem_->fields.size() == 1;
}

// Of these regions, or else of the whole state. Empty if that is too large.
std::optional<Memento> Session::memento_of(const std::vector<Region>* reach) const {
  const Run& run = panes_.front().runner.run();
  Memento memento{.problem = problem_,
                  .step = run.step(),
                  .strayed = strayed_,
                  .edition = edition_,
                  .edits_kept = starting_edits_.size(),
                  .action = action_};
  if (reach == nullptr && run.step() == problem_->first_step && !strayed_) return memento;
  std::vector<Region> regions = reach != nullptr ? *reach : run.occupied(0);
  const Element type = problem_->fields.front().type;
  if (!Patch::fits(regions, type)) return std::nullopt;
  memento.holds = reach != nullptr ? Memento::Holds::part : Memento::Holds::whole;
  memento.patch = Patch(std::move(regions), type, run, context_);
  return memento;
}

// Before anything but steps changes the state.
void Session::remember(const std::vector<Region>* reach) {
  steps_remembered_ = false;
  if (!keeps_past()) return;
  if (std::optional<Memento> memento = memento_of(reach)) {
    past_.push(std::move(*memento));
  } else {
    past_ = {};
  }
}

void Session::remember_steps() {
  if (std::exchange(steps_remembered_, true) || !keeps_past()) return;
  if (std::optional<Memento> memento = memento_of(nullptr)) {
    memento->before_steps = true;
    memento->action = ++action_;
    past_.push(std::move(*memento));
    return;
  }
  // These steps join those before them, if nothing came between.
  past_.ahead.clear();
  if (past_.behind.empty() || !past_.behind.back().before_steps) past_ = {};
}

void Session::return_to(const Memento& memento) {
  if (memento.problem != problem_) carry_panes_to(memento.problem);
  const bool is_part = memento.holds == Memento::Holds::part;
  for (Pane& pane : panes_) {
    Run& run = pane.runner.run();
    if (is_part && !lockstep() && &pane != &panes_.front()) {  // the patch is of another step than this pane's
      pane.runner.take_over(panes_.front().runner);
    } else if (memento.holds == Memento::Holds::start) {
      pane.runner.rewind();
      for (const Edit& edit : starting_edits_) edit(run, context_);
    } else {
      const std::vector<Region>& regions = memento.patch.regions();
      if (!is_part && (run.unbounded() || regions != std::vector{run.bounds(0)}))
        wipe(run, 0, problem_->fields.front().type, box_round(regions), context_);
      memento.patch.write_to(run, context_);
    }
    run.set_step(memento.step);
    pane.target = memento.step;
  }
  strayed_ = memento.strayed;
  edition_ = memento.edition;
  steps_remembered_ = false;
  renew_watchers();
}

// Goes through one action of `from`, and leaves the way back in `to`.
void Session::travel(std::deque<Memento>& from, std::deque<Memento>& to) {
  set_running(false);
  cut_round_short();
  if (from.empty()) return;
  bool has_way_back = true;
  for (const std::int64_t action = from.back().action; !from.empty() && from.back().action == action; from.pop_back()) {
    const Memento& memento = from.back();
    std::optional<Memento> back =
        memento_of(memento.holds == Memento::Holds::part ? &memento.patch.regions() : nullptr);
    const auto first_dropped = starting_edits_.begin() + static_cast<std::ptrdiff_t>(memento.edits_kept);
    has_way_back = has_way_back && back;
    if (back) {
      back->edits_kept = memento.edits_kept;
      back->further_edits.assign(first_dropped, starting_edits_.end());
      back->before_steps = memento.before_steps;
      back->action = action;
      to.push_back(std::move(*back));
    }
    starting_edits_.erase(first_dropped, starting_edits_.end());
    starting_edits_.insert(starting_edits_.end(), memento.further_edits.begin(), memento.further_edits.end());
    return_to(memento);
  }
  if (!has_way_back) to.clear();
  past_.trim();
  review();
}

void Session::undo() { travel(past_.behind, past_.ahead); }
void Session::redo() { travel(past_.ahead, past_.behind); }

void Session::go_to(std::int64_t target) {
  require_loaded();
  const std::string& step_name = workload_.about().step_name;
  if (target < problem_->first_step) {
    throw BadInput(fmt::format("this run starts at {} {}; give that or a later one", step_name,
                               format_count(problem_->first_step)));
  }
  set_running(false);
  cut_round_short();
  if (target >= panes_.front().runner.step()) {
    step(target - panes_.front().runner.step());
    return;
  }
  // The latest steps that began at or before the target are those that led through it to the present.
  const auto newest_first = std::views::reverse(past_.behind);
  const auto origin = std::ranges::find_if(
      newest_first, [&](const Memento& memento) { return memento.before_steps && memento.step <= target; });
  if (origin == newest_first.end() && strayed_ && target != problem_->first_step) {
    throw BadInput(fmt::format("the edits back to {} {} are no longer remembered; reset, or give a later one",
                               step_name, format_count(target)));
  }
  ++action_;
  std::optional<Memento> present = keeps_past() ? memento_of(nullptr) : std::nullopt;
  if (origin == newest_first.end()) {
    restart();
  } else {
    return_to(*origin);
    review();
  }
  if (present) {
    past_.push(std::move(*present));
  } else {
    past_ = {};
  }
  // One undo takes back both the leap and the steps after it.
  const std::int64_t leap = action_;
  remember_steps();
  if (!past_.behind.empty()) past_.behind.back().action = leap;
  steps_owed_ = target - panes_.front().runner.step();
}

}  // namespace warpscope
