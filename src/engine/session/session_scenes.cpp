// A session to a scene, and back.

#include <algorithm>

#include "engine/model/availability.hpp"
#include "engine/scene/scene.hpp"
#include "engine/session/session.hpp"
#include "gpu/health.hpp"

namespace warpscope {
namespace {

const char* on_off(bool on) { return on ? "on" : "off"; }

// An input that a preset names is built in, even beside a file of that name.
std::filesystem::path from_anywhere(const std::filesystem::path& file, const Workload& workload) {
  for (const Job& preset : workload.jobs().presets(Where::host)) {
    const auto names_it = [&](const Parameter& each) {
      return each.reads_file() && preset.values.has(each.name) && preset.values.text(each.name) == file.string();
    };
    if (std::ranges::any_of(workload.about().parameters, names_it)) return file;
  }
  std::error_code unreadable;
  return std::filesystem::exists(file, unreadable) ? std::filesystem::absolute(file).lexically_normal() : file;
}

}  // namespace

Scene scene_of(const Workload& workload, const Snapshot& snapshot) {
  Scene scene{&workload, rename_files(workload, snapshot.problem->settings,
                                      [&](const auto& file) { return from_anywhere(file, workload); })};
  for (const PaneStatus& pane : snapshot.panes) scene.panes.push_back(pane.candidate);
  scene.window = {{"pace", snapshot.pace.mode == Pace::Mode::lockstep ? "lockstep" : "equal-time"},
                  {"steps-a-frame", snapshot.pace.steps_per_frame},
                  {"ms-a-frame", 1e3 * snapshot.pace.seconds_per_frame},
                  {"step", snapshot.panes.front().step},
                  {"running", on_off(snapshot.running)},
                  {"pause-at-difference", on_off(snapshot.pauses_at_difference)}};
  return scene;
}

Scene Session::scene() {
  require_loaded();
  // With the GPU lost, the host can still make the edited start. A later state is left only if a CPU pane has it.
  const bool lost = context_.has_gpu() && gpu::lost();
  if (!lost) cut_round_short();
  Scene result = scene_of(workload_, snapshot());
  const auto readable = std::ranges::find_if(
      panes_, [lost](const Pane& pane) { return !lost || pane.runner.run().where() == Where::host; });
  const Runner* baseline = readable != panes_.end() ? &readable->runner : nullptr;
  if (!starting_edits_.empty() && baseline != nullptr && baseline->step() == problem_->first_step) {
    result.start = save_state(*problem_, baseline->run(), context_);
  } else if (!starting_edits_.empty()) {
    Runner start(workload_, baseline != nullptr ? baseline->candidate() : Candidate{&fastest(workload_, *problem_, {})},
                 problem_, context_);
    start.rewind();
    for (const Edit& edit : starting_edits_) edit(start.run(), context_);
    result.start = save_state(*problem_, start.run(), context_);
  }
  if (edited_midway_ && baseline != nullptr) {
    result.state = save_state(*problem_, baseline->run(), context_);
    result.window.set("step", baseline->step());
  }
  return result;
}

void Session::load_scene(const std::shared_ptr<const Problem>& problem, Scene scene) {
  std::erase_if(scene.panes, [&](const Candidate& pane) {
    return !refusal(*pane.implementation, *problem, context_.probe()).empty();
  });
  const Values window = scene.window.with_defaults(window_parameters());
  const bool evolves = workload_.about().evolves;
  // A state that does not fit shows before the present panes are given up.
  if (evolves && !(scene.start.empty() && scene.state.empty())) {
    const Runner trial(workload_, {&fastest(workload_, *problem, context_.probe())}, problem, context_);
    for (const SavedState* state : {&scene.start, &scene.state}) {
      if (!state->empty()) restore_state(*state, *problem, trial.run(), context_);
    }
  }
  load(problem, scene.panes.empty() ? usual_candidates(*problem) : scene.panes);

  pace_ = {window.text("pace") == "lockstep" ? Pace::Mode::lockstep : Pace::Mode::equal_time,
           window.integer("steps-a-frame"),
           std::clamp(window.real("ms-a-frame") / 1e3, Pace::least_seconds, Pace::most_seconds)};
  pauses_at_difference_ = window.text("pause-at-difference") == "on";
  running_ = window.text("running") == "on";
  const std::int64_t step = std::max(window.integer("step"), problem->first_step);
  if (evolves && !scene.start.empty()) {
    edit([problem, start = std::move(scene.start)](Run& run, Context& context) {
      restore_state(start, *problem, run, context);
    });
  }
  if (evolves && !scene.state.empty()) {
    for (Pane& pane : panes_) {
      restore_state(scene.state, *problem, pane.runner.run(), context_);
      pane.runner.run().set_step(step);
      pane.target = step;
      pane.readings = {};
    }
    edited_midway_ = true;
  } else {
    steps_owed_ = step - problem->first_step;
  }
  past_ = {};
  edition_ = {};
  renew_watchers();
  loaded_scene_ = std::make_shared<const Scene>(Scene{.window = window, .look = scene.look});
  review();
}

}  // namespace warpscope
