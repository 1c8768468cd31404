// The part of Workspace that saves its state as a scene, and restores the window's settings from one.

#include <algorithm>

#include "core/files/output_name.hpp"
#include "engine/model/availability.hpp"
#include "engine/scene/scene_file.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {
namespace {

Scene with_view(Scene scene, const Values& window, const Values& look) {
  for (const auto& [name, value] : window.entries()) scene.window.set(name, value);
  scene.look = look;
  return scene;
}

}  // namespace

Values Workspace::window_settings() const {
  return {{"view", Comparison::mode_names.at(static_cast<std::size_t>(comparison.mode))},
          {"wipe", comparison.wipe},
          {"pane", static_cast<std::int64_t>(chosen_pane + 1)},
          {"work", comparison.shows_work ? "on" : "off"},
          {"warps", warps.open ? "on" : "off"},
          {"grid", view.grid ? "on" : "off"},
          {"x", view.centre.x},
          {"y", view.centre.y},
          {"zoom", view.scale}};
}

void Workspace::take_scene_view() {
  loaded_scene_ = snapshot_->loaded_scene;
  if (!loaded_scene_->notice.empty()) show({.text = loaded_scene_->notice, .lasts = true});
  const Values& window = loaded_scene_->window;
  const auto& names = Comparison::mode_names;
  comparison = {static_cast<Comparison::Mode>(std::ranges::find(names, window.text("view")) - names.begin()),
                window.real("wipe"), window.text("work") == "on"};
  chosen_pane = window.integer("pane") - 1;
  view.grid = window.text("grid") == "on";
  view.look = loaded_scene_->look;
  ui_ = make_ui_(workload_);
  warps = {};
  show_warps(window.text("warps") == "on");
  before_warps_.reset();
  wants_warp_in_view_ = warps.open && window.real("zoom") == 0;
  fitted_view_.reset();
  framing_ = {};
  if (window.real("zoom") == 0) return;
  framing_ = {snapshot_->bounds, snapshot_->opening_view};
  view.centre = {window.real("x"), window.real("y")};
  view.scale = window.real("zoom");
  needs_limits_ = true;
}

Scene Workspace::scene() const { return with_view(scene_of(workload_, *snapshot_), window_settings(), view.look); }

void Workspace::save_scene(const std::string& path, std::function<void(Scene&)> complete) {
  const auto on_host = [](const PaneStatus& pane) { return pane.candidate.implementation->where == Where::host; };
  const bool partial = gpu_lost() && snapshot_->edited && std::ranges::none_of(snapshot_->panes, on_host);
  engine_.post(
      [path, window = window_settings(), look = view.look, complete = std::move(complete)](Session& session) {
        check_scene_name(path);
        if (const auto problem = session.snapshot().problem) require_not_input(path, problem->input_files);
        Scene scene = with_view(session.scene(), window, look);
        complete(scene);
        write_scene(scene, path);
        session.mark_scene_saved();
      },
      "Saved " + path + (partial ? ". Any edits after the first step were lost with the GPU's memory" : ""));
}

void Workspace::warn_of_missing_panes(const Scene& scene) {
  const auto needs_gpu = [&](const Candidate& pane) {
    return pane.implementation->where == Where::device && !is_simulated(*pane.implementation, probe_);
  };
  if (!probe_.device && std::ranges::any_of(scene.panes, needs_gpu)) {
    show({"The scene's GPU panes are left out, because " + probe_.problem});
  }
}

}  // namespace warpscope::ui
