#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

std::string describe_progress(const Workspace& workspace) {
  const Snapshot& snapshot = workspace.snapshot();
  const std::string& step_name = workspace.workload().about().step_name;
  std::string place = fmt::format("{} {}", step_name, format_count(snapshot.panes.front().step));
  if (workspace.racing()) return place + "  ·  held for the race";
  if (!snapshot.running) return place + "  ·  paused";
  if (!workspace.workload().stepping().keeps_state() && !snapshot.working) return "all computed";
  // The simulator's pace says nothing about a kernel's speed.
  if (workspace.any_simulated()) return fmt::format("{}  ·  {:.0f} fps", place, workspace.pictures_per_second());
  return fmt::format("{}  ·  {} {}s/s  ·  {:.0f} fps", place, format_count(std::llround(workspace.steps_per_second())),
                     step_name, workspace.pictures_per_second());
}

std::string describe_camera(const Workspace& workspace) {
  const double scale = workspace.view.scale;
  std::string zoom = scale >= 1 ? fmt::format("zoom {:.3g}:1", scale) : fmt::format("zoom 1:{:.3g}", 1 / scale);
  if (scale < 1e-2) zoom = "zoom 1:" + format_count(std::llround(1 / scale));
  if (!workspace.cursor) return zoom;
  return fmt::format("cursor ({:.0f}, {:.0f})  ·  {}", std::floor(workspace.cursor->x), std::floor(workspace.cursor->y),
                     zoom);
}

}  // namespace

void draw_status_bar(const Workspace& workspace, const render::Display& display) {
  const std::string right =
      workspace.loaded() ? fmt::format("{}  ·  {}", describe_camera(workspace), describe_progress(workspace)) : "";
  const std::string machine = fmt::format("{}  ·  {} path", workspace.hardware(Where::device), name_of(display.path));
  const std::string with_reason = fmt::format("{}: {}", machine, display.reason);
  const bool fits = width_of(with_reason) + width_of(right) + em(2) < ImGui::GetContentRegionAvail().x;
  label(fits ? with_reason : machine, colours::faint);
  explain("display path",
          fmt::format("How pictures reach the screen: {}. `warpscope doctor` says more", display.reason));
  align_right(width_of(right));
  label(right, colours::faint);
}

}  // namespace warpscope::ui
