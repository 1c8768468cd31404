// Saving a session as a scene, and loading a scene into a session.

#include <algorithm>
#include <utility>

#include "engine/model/availability.hpp"
#include "engine/scene/scene.hpp"
#include "engine/scene/scene_input.hpp"
#include "engine/session/session.hpp"
#include "gpu/health.hpp"

namespace warpscope {
namespace {

const char* on_off(bool on) { return on ? "on" : "off"; }

Pace pace_of(const Values& window) {
  return {window.text("pace") == "lockstep" ? Pace::Mode::lockstep : Pace::Mode::equal_time,
          window.integer("steps-a-frame"),
          std::clamp(window.real("ms-a-frame") / 1e3, Pace::least_seconds, Pace::most_seconds)};
}

// Makes an input file's path absolute, so that the scene opens from any folder. A name that a preset uses is a built-in
// input and is left alone, even if a file of that name exists.
std::filesystem::path absolute_unless_built_in(const std::filesystem::path& file, const Workload& workload) {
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
                                      [&](const auto& file) { return absolute_unless_built_in(file, workload); })};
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
  const std::shared_ptr<const Problem>& problem = panes_.problem();
  // If the GPU has been lost, the edited start can still be rebuilt on the host. A later state can be saved only if a
  // pane on the host has it.
  const bool lost = context().has_gpu() && gpu::lost();
  if (!lost) scheduler_.finish_round();
  Scene result = scene_of(workload(), snapshot());
  const auto readable = std::ranges::find_if(
      panes_, [lost](const Pane& pane) { return !lost || pane.runner.run().where() == Where::host; });
  const Runner* baseline = readable != panes_.end() ? &readable->runner : nullptr;
  if (history_.start_edited() && baseline != nullptr && baseline->step() == problem->first_step) {
    result.start = save_state(*problem, baseline->run(), context());
  } else if (history_.start_edited()) {
    Runner start(workload(),
                 baseline != nullptr ? baseline->candidate() : Candidate{&fastest(workload(), *problem, {})}, problem,
                 context());
    history_.rewind(start);
    result.start = save_state(*problem, start.run(), context());
  }
  if (history_.edited_midway() && baseline != nullptr) {
    result.state = save_state(*problem, baseline->run(), context());
    result.window.set("step", baseline->step());
  }
  result.panes = absent_panes_.merged_with(result.panes, workload());
  record_input(result, *problem);
  return result;
}

void Session::load_scene(const std::shared_ptr<const Problem>& problem, Scene scene) {
  AbsentPanes absent;
  for (std::size_t place = 0; const Candidate& pane : std::exchange(scene.panes, {})) {
    // A scene from a machine with a GPU would take the simulator minutes for each step.
    const bool too_large = is_simulated(*pane.implementation, context().probe()) && !scene.simulates &&
                           !suits_simulator(workload(), *problem);
    if (too_large && scene.notice.empty())
      scene.notice = "The scene's GPU panes are left out, because it is too large for the simulator, and " +
                     context().probe().problem;
    if (!too_large && refusal(*pane.implementation, *problem, context().probe()).empty()) {
      scene.panes.push_back(pane);
    } else {
      absent.by_place[place] = pane;
    }
    ++place;
  }
  if (scene.panes.empty()) {
    scene.panes = panes_.usual_candidates(*problem);
    if (!absent.by_place.empty()) absent.substitutes = scene.panes;
  }
  if (!workload().stepping().keeps_state()) scene.start = scene.state = {};

  // Restore the states into a spare run first, so that a bad one is found before the present panes are given up.
  if (!scene.start.empty() || !scene.state.empty()) {
    const Runner trial(workload(), {&fastest(workload(), *problem, context().probe())}, problem, context());
    for (const SavedState* state : {&scene.start, &scene.state}) {
      if (!state->empty()) restore_state(*state, *problem, trial.run(), context());
    }
  }
  load(problem, scene.panes);
  absent_panes_ = std::move(absent);

  const Values window = scene.window.with_defaults(window_parameters());
  const std::int64_t step = std::max(window.integer("step"), problem->first_step);
  const bool has_state = !scene.state.empty();
  scheduler_.resume(pace_of(window), window.text("running") == "on", has_state ? 0 : step - problem->first_step);
  scheduler_.set_pausing_at_difference(window.text("pause-at-difference") == "on");

  if (!scene.start.empty()) {
    edit([problem, start = std::move(scene.start)](Run& run, Context& machine) {
      restore_state(start, *problem, run, machine);
    });
  }
  if (has_state) {
    for (Pane& pane : panes_) {
      restore_state(scene.state, *problem, pane.runner.run(), context());
      pane.runner.run().set_step(step);
      pane.target = step;
      pane.readings = {};
    }
  }
  history_.adopt_scene(has_state);
  settings_in_scene_ = problem->settings;
  panes_.forget_watched_steps();
  loaded_scene_ = std::make_shared<const Scene>(Scene{.window = window, .look = scene.look, .notice = scene.notice});
  scheduler_.settle();
}

}  // namespace warpscope
