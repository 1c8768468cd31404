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
  return workload_.about().evolves && workload_.about().world_is_field && problem_->fields.size() == 1;
}

// Of these regions, or else of the whole state. Empty if that is too large.
std::optional<UndoRecord> Session::record_of(const std::vector<Region>* reach) const {
  const Run& run = panes_.front().runner.run();
  UndoRecord record{.problem = problem_,
                    .step = run.step(),
                    .edited_midway = edited_midway_,
                    .edition = edition_,
                    .edits_kept = starting_edits_.size(),
                    .action = action_};
  if (reach == nullptr && run.step() == problem_->first_step && !edited_midway_) return record;
  std::vector<Region> regions = reach != nullptr ? *reach : run.occupied(0);
  const ElementType type = problem_->fields.front().type;
  if (!SavedRegions::fits(regions, type)) return std::nullopt;
  record.holds = reach != nullptr ? UndoRecord::Holds::part : UndoRecord::Holds::whole;
  record.saved = SavedRegions(std::move(regions), type, run, context_);
  return record;
}

// Before anything but steps changes the state.
void Session::remember(const std::vector<Region>* reach) {
  steps_remembered_ = false;
  if (!keeps_past()) return;
  if (std::optional<UndoRecord> record = record_of(reach)) {
    past_.push(std::move(*record));
  } else {
    past_ = {};
  }
}

void Session::remember_steps() {
  if (std::exchange(steps_remembered_, true) || !keeps_past()) return;
  if (std::optional<UndoRecord> record = record_of(nullptr)) {
    record->before_steps = true;
    record->action = ++action_;
    past_.push(std::move(*record));
    return;
  }
  // These steps join those before them, if nothing came between.
  past_.ahead.clear();
  if (past_.behind.empty() || !past_.behind.back().before_steps) past_ = {};
}

void Session::return_to(const UndoRecord& record) {
  if (record.problem != problem_) carry_panes_to(record.problem);
  const bool is_part = record.holds == UndoRecord::Holds::part;
  for (Pane& pane : panes_) {
    Run& run = pane.runner.run();
    if (is_part && !lockstep() && &pane != &panes_.front()) {  // the patch is of another step than this pane's
      pane.runner.take_over(panes_.front().runner);
    } else if (record.holds == UndoRecord::Holds::start) {
      pane.runner.rewind();
      for (const Edit& edit : starting_edits_) edit(run, context_);
    } else {
      const std::vector<Region>& regions = record.saved.regions();
      if (!is_part && (run.unbounded() || regions != std::vector{run.bounds(0)}))
        wipe(run, 0, problem_->fields.front().type, box_round(regions), context_);
      record.saved.write_to(run, context_);
    }
    run.set_step(record.step);
    pane.target = record.step;
  }
  edited_midway_ = record.edited_midway;
  edition_ = record.edition;
  steps_remembered_ = false;
  renew_watchers();
}

// Goes through one action of `from`, and leaves the way back in `to`.
void Session::travel(std::deque<UndoRecord>& from, std::deque<UndoRecord>& to) {
  set_running(false);
  cut_round_short();
  if (from.empty()) return;
  bool has_way_back = true;
  for (const std::int64_t action = from.back().action; !from.empty() && from.back().action == action; from.pop_back()) {
    const UndoRecord& record = from.back();
    std::optional<UndoRecord> back =
        record_of(record.holds == UndoRecord::Holds::part ? &record.saved.regions() : nullptr);
    const auto first_dropped = starting_edits_.begin() + static_cast<std::ptrdiff_t>(record.edits_kept);
    has_way_back = has_way_back && back;
    if (back) {
      back->edits_kept = record.edits_kept;
      back->further_edits.assign(first_dropped, starting_edits_.end());
      back->before_steps = record.before_steps;
      back->action = action;
      to.push_back(std::move(*back));
    }
    starting_edits_.erase(first_dropped, starting_edits_.end());
    starting_edits_.insert(starting_edits_.end(), record.further_edits.begin(), record.further_edits.end());
    return_to(record);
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
      newest_first, [&](const UndoRecord& record) { return record.before_steps && record.step <= target; });
  if (origin == newest_first.end() && edited_midway_ && target != problem_->first_step) {
    throw BadInput(fmt::format("the edits back to {} {} are no longer remembered; reset, or give a later one",
                               step_name, format_count(target)));
  }
  ++action_;
  std::optional<UndoRecord> present = keeps_past() ? record_of(nullptr) : std::nullopt;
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
