#include "engine/session/session.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/out_of_memory.hpp"
#include "engine/model/availability.hpp"
#include "engine/model/guest.hpp"
#include "engine/model/open_fields.hpp"

namespace warpscope {

Snapshot Session::snapshot() const {
  Snapshot result{revision_, problem_, {}, opening_view_, {}, pace_, running_, round_open_ || steps_wanted()};
  result.pauses_at_difference = pauses_at_difference_;
  result.paused_by_difference = paused_by_difference_;
  result.edited = strayed_ || !starting_edits_.empty();
  result.probed = probed_;
  result.staged = staged_;
  result.loads = loads_;
  result.unsaved = unsaved();
  result.can_undo = !past_.behind.empty();
  result.can_redo = !past_.ahead.empty();
  result.overheads = overheads_;
  if (panes_.empty()) return result;
  result.bounds = workload_.stage(panes_.front().runner.run());
  result.placements = placements();
  for (const Pane& pane : panes_) {
    const Runner& runner = pane.runner;
    result.panes.push_back({runner.entrant(), runner.step(), runner.seconds_per_step(), pane.difference, pane.waiting,
                            pane.history, pane.digest, pane.division, pane.values});
  }
  return result;
}

std::vector<Placement> Session::placements() const {
  const Run& run = panes_.front().runner.run();
  std::vector<Region> fields(problem_->fields.size());
  for (std::size_t field = 0; field < fields.size(); ++field) fields[field] = run.bounds(field);
  return place_fields(fields, workload_.about().stage_is_field, workload_.stage(run), opening_view_);
}

std::vector<Entrant> Session::usual_entrants(const Problem& problem) const {
  if (problem.opens_alone) return {{&fastest(workload_, problem, context_.probe())}};
  const auto names = context_.has_gpu() ? std::vector{"global", "shared", "thrust", "tuned"}
                                        : std::vector{"reference", "thrust-cpu", "cpu"};
  std::vector<Entrant> entrants;
  double bytes = 0;
  for (const char* name : names) {
    const auto& rows = workload_.about().implementations;
    const auto row = std::ranges::find(rows, name, &Implementation::name);
    if (row == rows.end() || !refusal(*row, problem, context_.probe()).empty()) continue;
    entrants.push_back({&*row});
    bytes += row->memory_bytes(problem);
  }
  if (!entrants.empty() && shortage(entrants.front().implementation->where, bytes).empty()) return entrants;
  return {{&fastest(workload_, problem, context_.probe())}};
}

// Throws unless the entrants fit. The present panes are let go only if their memory is needed.
void Session::make_room(const Problem& problem, const std::vector<Entrant>& entrants) {
  for (const Entrant& entrant : entrants) {
    const Implementation& row = *entrant.implementation;
    if (!refusal(row, problem, context_.probe()).empty()) require_runnable(row, problem, context_.probe());
  }
  bool fits_beside = true;
  for (const Where side : {Where::host, Where::device}) {
    double needed = 0;
    double held = 0;
    for (const Entrant& entrant : entrants) {
      if (entrant.implementation->where == side) needed += entrant.implementation->memory_bytes(problem);
    }
    for (const Pane& pane : panes_) {
      if (pane.runner.implementation().where == side) held += pane.runner.implementation().memory_bytes(*problem_);
    }
    if (const std::string reason = shortage(side, needed, held); !reason.empty()) {
      throw MachineError("this setup " + reason + (entrants.size() > 1 ? ", or fewer panes" : "") +
                         others_that_fit(workload_, nullptr, problem, context_.probe()));
    }
    fits_beside = fits_beside && shortage(side, needed).empty();
  }
  if (!fits_beside) {
    panes_.clear();
    past_ = {};
    round_open_ = false;
  }
}

void Session::load(const std::shared_ptr<const Problem>& problem, std::vector<Entrant> entrants) {
  const bool was_alone = panes_.size() == 1 && problem_->opens_alone;
  if (entrants.empty() && !problem->opens_alone && !was_alone) entrants = entrants_for(*problem);
  if (entrants.empty()) entrants = usual_entrants(*problem);
  make_room(*problem, entrants);

  std::vector<Pane> panes;
  panes.reserve(entrants.size());
  for (const Entrant& entrant : entrants) panes.push_back({Runner(workload_, entrant, problem, context_)});
  // Seeding and comparing take memory too, so the old panes are kept until those are done.
  auto before = std::tuple(std::exchange(panes_, std::move(panes)), std::exchange(problem_, problem),
                           std::exchange(starting_edits_, {}), std::exchange(edition_, {}), strayed_);
  try {
    restart();
  } catch (...) {
    std::tie(panes_, problem_, starting_edits_, edition_, strayed_) = std::move(before);
    throw;
  }
  past_ = {};
  ++loads_;
  opening_view_ = workload_.opening_view(*problem_, panes_.front().runner.run());
}

// The panes' own, but for the fastest in place of any that refuses the problem.
std::vector<Entrant> Session::entrants_for(const Problem& problem) const {
  std::vector<Entrant> entrants;
  entrants.reserve(panes_.size());
  for (const Pane& pane : panes_) {
    const bool able = refusal(pane.runner.implementation(), problem, context_.probe()).empty();
    entrants.push_back(able ? pane.runner.entrant() : Entrant{&fastest(workload_, problem, context_.probe())});
  }
  return entrants;
}

// The panes keep their states. New runs are made first, so that one that does not fit leaves every pane as it was.
void Session::carry_panes_to(const std::shared_ptr<const Problem>& problem) {
  const std::vector<Entrant> entrants = entrants_for(*problem);
  std::vector<std::optional<Runner>> moved(panes_.size());
  for (std::size_t i = 0; i < panes_.size(); ++i) {
    const Runner& runner = panes_[i].runner;
    if (entrants[i].implementation != &runner.implementation() || problem->unbounded != problem_->unbounded)
      moved[i].emplace(workload_, entrants[i], problem, context_).take_over(runner);
  }
  const auto retune_the_rest = [&](const std::shared_ptr<const Problem>& to) {
    for (std::size_t i = 0; i < panes_.size(); ++i) {
      if (!moved[i]) panes_[i].runner.retune(to, entrants[i].knobs);
    }
  };
  try {
    retune_the_rest(problem);
  } catch (const OutOfMemory&) {
    retune_the_rest(problem_);
    throw;
  }
  for (std::size_t i = 0; i < panes_.size(); ++i) {
    if (std::optional<Runner>& runner = moved[i]) panes_[i].runner = std::move(*runner);
  }
  problem_ = problem;
}

void Session::change(const Values& changes) {
  require_loaded();
  Values values = problem_->settings;
  for (const auto& [name, value] : changes.entries()) values.set(name, value);
  const auto problem = workload_.adjust(*problem_, values);
  const auto restarts = [&](const Parameter& each) {
    return changes.has(each.name) && each.role != Parameter::Role::live;
  };
  if (std::ranges::any_of(workload_.about().parameters, restarts)) {
    load(problem, entrants_for(*problem));
    return;
  }
  const bool evolves = workload_.about().evolves;
  if (evolves) cut_round_short();
  ++action_;
  remember(nullptr);
  carry_panes_to(problem);
  for (Pane& pane : panes_) {
    // A one-shot result starts over, and shows its first step even when paused.
    if (!evolves) pane.target = problem->first_step + 1;
  }
  strayed_ = evolves && panes_.front().runner.step() != problem->first_step;
  review();
}

void Session::reset() {
  if (!panes_.empty() && (strayed_ || panes_.front().runner.step() != problem_->first_step)) {
    ++action_;
    remember(nullptr);
  }
  restart();
}

void Session::restart() {
  for (Pane& pane : panes_) {
    pane.runner.rewind();
    for (const Edit& edit : starting_edits_) edit(pane.runner.run(), context_);
    pane.target = pane.runner.step();
    pane.credit = 0;
    pane.history = {};
  }
  round_open_ = false;
  steps_owed_ = 0;
  strayed_ = false;
  edition_.present = edition_.at_start;
  steps_remembered_ = false;
  renew_watchers();
  paused_by_difference_.reset();
  review();
}

Session::Pane Session::follow(const Pane& leader, const Entrant& entrant) const {
  Pane pane{
      .runner = Runner(workload_, entrant, problem_, context_), .target = leader.target, .history = leader.history};
  pane.runner.take_over(leader.runner);
  return pane;
}

void Session::set_pane(std::size_t index, const Entrant& entrant) {
  if (index >= panes_.size()) return;
  cut_round_short();
  Pane& pane = panes_[index];
  if (as_guest(*entrant.implementation) != nullptr) {
    // What the user's last kernel left may be wrong, so the state comes from another pane.
    pane = follow(index == 0 ? panes_.back() : panes_.front(), entrant);
  } else if (entrant.implementation == &pane.runner.implementation()) {
    pane.runner.retune(problem_, entrant.knobs);
  } else {
    pane = follow(pane, entrant);
  }
  review();
}

void Session::set_pane_count(std::size_t count) {
  require_loaded();
  count = std::clamp<std::size_t>(count, 1, most_panes);
  cut_round_short();
  std::vector<Pane> added;
  while (panes_.size() + added.size() < count) {
    // The fastest implementation that is not on show yet.
    auto rows = runnable(workload_, *problem_, context_.probe());
    std::ranges::stable_partition(rows, [&](const Implementation* row) {
      const auto shows = [&](const Pane& pane) { return &pane.runner.implementation() == row; };
      return std::ranges::none_of(panes_, shows) && std::ranges::none_of(added, shows);
    });
    if (rows.empty()) throw MachineError("another pane does not fit in the free memory; choose a smaller size");
    added.push_back(follow(panes_.front(), {rows.front()}));
  }
  std::ranges::move(added, std::back_inserter(panes_));
  panes_.erase(panes_.begin() + static_cast<std::ptrdiff_t>(count), panes_.end());
  review();
}

const Run& Session::baseline() {
  require_loaded();
  cut_round_short();
  return panes_.front().runner.run();
}

void Session::edit(const Edit& edit) { apply(edit, nullptr, false); }

void Session::edit(const Edit& edit, const std::vector<Region>& reach, bool continues) {
  apply(edit, &reach, continues);
}

void Session::mark_start_edited() {
  edit([](Run& /*run*/, Context& /*context*/) {});
  past_ = {};
}

void Session::apply(const Edit& edit, const std::vector<Region>* reach, bool continues) {
  require_loaded();
  cut_round_short();
  // The steps that ran between the parts of an edit are undone with it.
  for (auto each = past_.behind.rbegin(); continues && each != past_.behind.rend() && each->action > last_edit_; ++each)
    each->action = last_edit_;
  last_edit_ = action_ = continues ? last_edit_ : action_ + 1;
  remember(reach);
  edition_.present = ++editions_;
  for (const Pane& pane : panes_) edit(pane.runner.run(), context_);
  if (panes_.front().runner.step() == problem_->first_step) {
    starting_edits_.push_back(edit);
    edition_.at_start = edition_.present;
  } else {
    strayed_ = workload_.about().evolves;
  }
  review();
}

void Session::set_pace(const Pace& pace) {
  const bool new_mode = pace.mode != pace_.mode;
  if (new_mode) cut_round_short();
  pace_ = pace;
  // A kernel that fuses steps has another speed at another pace.
  if (workload_.about().evolves) {
    for (Pane& pane : panes_) pane.runner.forget_timings();
  }
  if (!new_mode || panes_.empty()) return;
  if (lockstep()) level_with(workload_.about().evolves ? panes_.front() : furthest());
  review();
}

void Session::set_running(bool running) {
  if (running && !running_) steps_remembered_ = false;
  running_ = running;
  paused_by_difference_.reset();
  steps_owed_ = 0;
}

void Session::step(std::int64_t steps) {
  running_ = false;
  paused_by_difference_.reset();
  if (steps_owed_ == 0) steps_remembered_ = false;
  steps_owed_ += steps;
}

void Session::probe(std::vector<ElementAt> elements) {
  probed_ = std::move(elements);
  read_probed();
}

void Session::read_probed() {
  for (Pane& pane : panes_) {
    pane.values.clear();
    for (const ElementAt& element : probed_)
      pane.values.push_back(value_of(element, *problem_, pane.runner.run(), context_));
  }
}

void Session::save(const std::filesystem::path& path, const Parameter* output) {
  require_loaded();
  const Run& run = panes_.front().runner.run();
  if (output != nullptr) {
    workload_.check_further_name(*output, path);
    require_writable(path);
    workload_.save_further(*output, *problem_, run, path, context_);
    return;
  }
  workload_.check_output_name(path);
  require_writable(path);
  workload_.save(*problem_, run, path, context_);
  if (extension_of(path) != ".png") mark_saved();  // a picture cannot be opened again
}

void Session::require_loaded() const {
  if (panes_.empty()) throw BadInput("nothing is loaded; choose a preset or open a file");
}

}  // namespace warpscope
