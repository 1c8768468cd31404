#include "engine/session/session.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/out_of_memory.hpp"
#include "engine/model/availability.hpp"
#include "engine/model/open_fields.hpp"

namespace warpscope {

Snapshot Session::snapshot() const {
  Snapshot result{revision_, problem_, {}, opening_view_, {}, pace_, running_, round_open_ || steps_wanted()};
  result.pauses_at_difference = pauses_at_difference_;
  result.paused_by_difference = paused_by_difference_;
  result.edited = edited_midway_ || !starting_edits_.empty();
  result.probed = probed_;
  result.loaded_scene = loaded_scene_;
  result.loads = loads_;
  result.unsaved = unsaved();
  result.can_undo = !past_.behind.empty();
  result.can_redo = !past_.ahead.empty();
  result.overheads = overheads_;
  if (panes_.empty()) return result;
  result.bounds = workload_.world(panes_.front().runner.run());
  result.placements = placements();
  for (const Pane& pane : panes_) {
    const Runner& runner = pane.runner;
    result.panes.push_back({runner.candidate(), runner.step(), runner.seconds_per_step(), pane.difference, pane.waiting,
                            pane.readings, pane.digest, pane.decomposition, pane.values, runner.run().failure()});
  }
  return result;
}

std::vector<Placement> Session::placements() const {
  const Run& run = panes_.front().runner.run();
  std::vector<Region> fields(problem_->fields.size());
  for (std::size_t field = 0; field < fields.size(); ++field) fields[field] = run.bounds(field);
  return place_fields(fields, workload_.about().world_is_field, workload_.world(run), opening_view_);
}

std::vector<Candidate> Session::usual_candidates(const Problem& problem) const {
  if (problem.opens_alone) return {{&fastest(workload_, problem, context_.probe())}};
  const auto names = context_.has_gpu() ? std::vector{"global", "shared", "thrust", "tuned"}
                                        : std::vector{"reference", "thrust-cpu", "cpu"};
  std::vector<Candidate> candidates;
  double bytes = 0;
  for (const char* name : names) {
    const auto& implementations = workload_.about().implementations;
    const auto implementation = std::ranges::find(implementations, name, &Implementation::name);
    if (implementation == implementations.end() || !refusal(*implementation, problem, context_.probe()).empty())
      continue;
    candidates.push_back({&*implementation});
    bytes += implementation->memory_bytes(problem);
  }
  if (!candidates.empty() && shortage(candidates.front().implementation->where, bytes).empty()) return candidates;
  return {{&fastest(workload_, problem, context_.probe())}};
}

// Throws unless the candidates fit. The present panes are let go only if their memory is needed.
void Session::make_room(const Problem& problem, const std::vector<Candidate>& candidates) {
  for (const Candidate& candidate : candidates) {
    const Implementation& implementation = *candidate.implementation;
    if (!refusal(implementation, problem, context_.probe()).empty())
      require_runnable(implementation, problem, context_.probe());
  }
  bool fits_beside = true;
  for (const Where where : {Where::host, Where::device}) {
    double needed = 0;
    double held = 0;
    for (const Candidate& candidate : candidates) {
      if (candidate.implementation->where == where) needed += candidate.implementation->memory_bytes(problem);
    }
    for (const Pane& pane : panes_) {
      if (pane.runner.implementation().where == where) held += pane.runner.implementation().memory_bytes(*problem_);
    }
    if (const std::string reason = shortage(where, needed, held); !reason.empty()) {
      throw MachineError("this setup " + reason + (candidates.size() > 1 ? ", or fewer panes" : "") +
                         others_that_fit(workload_, nullptr, problem, context_.probe()));
    }
    fits_beside = fits_beside && shortage(where, needed).empty();
  }
  if (!fits_beside) {
    panes_.clear();
    past_ = {};
    round_open_ = false;
  }
}

void Session::load(const std::shared_ptr<const Problem>& problem, std::vector<Candidate> candidates) {
  const bool was_alone = panes_.size() == 1 && problem_->opens_alone;
  if (candidates.empty() && !problem->opens_alone && !was_alone) candidates = candidates_for(*problem);
  if (candidates.empty()) candidates = usual_candidates(*problem);
  make_room(*problem, candidates);

  std::vector<Pane> panes;
  panes.reserve(candidates.size());
  for (const Candidate& candidate : candidates) panes.push_back({Runner(workload_, candidate, problem, context_)});
  // Seeding and comparing take memory too, so the old panes are kept until those are done.
  auto before = std::tuple(std::exchange(panes_, std::move(panes)), std::exchange(problem_, problem),
                           std::exchange(starting_edits_, {}), std::exchange(edition_, {}), edited_midway_);
  try {
    restart();
  } catch (...) {
    std::tie(panes_, problem_, starting_edits_, edition_, edited_midway_) = std::move(before);
    throw;
  }
  past_ = {};
  ++loads_;
  opening_view_ = workload_.opening_view(*problem_, panes_.front().runner.run());
}

// The panes' own, but for the fastest in place of any that refuses the problem.
std::vector<Candidate> Session::candidates_for(const Problem& problem) const {
  std::vector<Candidate> candidates;
  candidates.reserve(panes_.size());
  for (const Pane& pane : panes_) {
    const bool able = refusal(pane.runner.implementation(), problem, context_.probe()).empty();
    candidates.push_back(able ? pane.runner.candidate() : Candidate{&fastest(workload_, problem, context_.probe())});
  }
  return candidates;
}

// The panes keep their states. New runs are made first, so that one that does not fit leaves every pane as it was.
void Session::carry_panes_to(const std::shared_ptr<const Problem>& problem) {
  const std::vector<Candidate> candidates = candidates_for(*problem);
  std::vector<std::optional<Runner>> moved(panes_.size());
  for (std::size_t i = 0; i < panes_.size(); ++i) {
    const Runner& runner = panes_[i].runner;
    if (candidates[i].implementation != &runner.implementation() || problem->unbounded != problem_->unbounded)
      moved[i].emplace(workload_, candidates[i], problem, context_).take_over(runner);
  }
  const auto retune_the_rest = [&](const std::shared_ptr<const Problem>& to) {
    for (std::size_t i = 0; i < panes_.size(); ++i) {
      if (!moved[i]) panes_[i].runner.retune(to, candidates[i].knobs);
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
    load(problem, candidates_for(*problem));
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
  edited_midway_ = evolves && panes_.front().runner.step() != problem->first_step;
  review();
}

void Session::reset() {
  if (!panes_.empty() && (edited_midway_ || panes_.front().runner.step() != problem_->first_step)) {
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
    pane.readings = {};
  }
  round_open_ = false;
  steps_owed_ = 0;
  edited_midway_ = false;
  edition_.present = edition_.at_start;
  steps_remembered_ = false;
  renew_watchers();
  paused_by_difference_.reset();
  review();
}

Session::Pane Session::follow(const Pane& leader, const Candidate& candidate) const {
  Pane pane{
      .runner = Runner(workload_, candidate, problem_, context_), .target = leader.target, .readings = leader.readings};
  pane.runner.take_over(leader.runner);
  return pane;
}

void Session::set_pane(std::size_t index, const Candidate& candidate) {
  if (index >= panes_.size()) return;
  cut_round_short();
  Pane& pane = panes_[index];
  if (candidate.implementation == &pane.runner.implementation()) {
    pane.runner.retune(problem_, candidate.knobs);
  } else {
    pane = follow(pane, candidate);
  }
  review();
}

void Session::renew_pane(std::size_t index, const Candidate& candidate) {
  if (index >= panes_.size()) return;
  cut_round_short();
  panes_[index] = follow(index == 0 ? panes_.back() : panes_.front(), candidate);
  review();
}

void Session::set_pane_count(std::size_t count) {
  require_loaded();
  count = std::clamp<std::size_t>(count, 1, most_panes);
  cut_round_short();
  std::vector<Pane> added;
  while (panes_.size() + added.size() < count) {
    // The fastest implementation that is not on show yet.
    auto implementations = runnable(workload_, *problem_, context_.probe());
    std::ranges::stable_partition(implementations, [&](const Implementation* implementation) {
      const auto shows = [&](const Pane& pane) { return &pane.runner.implementation() == implementation; };
      return std::ranges::none_of(panes_, shows) && std::ranges::none_of(added, shows);
    });
    if (implementations.empty())
      throw MachineError("another pane does not fit in the free memory; choose a smaller size");
    added.push_back(follow(panes_.front(), {implementations.front()}));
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
    edited_midway_ = workload_.about().evolves;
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

void Session::save(const std::filesystem::path& path, const Output* output) {
  require_loaded();
  const Output& chosen = output != nullptr ? *output : workload_.result_output();
  chosen.check_name(path);
  require_writable(path);
  chosen.save(*problem_, panes_.front().runner.run(), path, context_);
  const bool opens_again = &chosen == &workload_.result_output() && extension_of(path) != ".png";
  if (opens_again) mark_saved();
}

void Session::require_loaded() const {
  if (panes_.empty()) throw BadInput("nothing is loaded; choose a preset or open a file");
}

}  // namespace warpscope
