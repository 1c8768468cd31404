#include "workloads/stack/ui/stack_ui.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "ui/widgets/plot_row.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/stack/model/inspected_column.hpp"
#include "workloads/stack/ui/controls.hpp"

namespace warpscope::stack {

void StackUi::update(ui::Workspace& workspace) {
  Values& look = workspace.view.look;
  // By default a saved picture shows only the result. The window opens on the split view of input and result instead,
  // unless a scene has set the look.
  if (look.entries().empty()) look.set("show", "split");
  has_layers_ = layer_count(problem_of(workspace)) > 1;
  choose_first_pixel(workspace);
  advance_frames(workspace);
  time_again(workspace);
}

void StackUi::choose_first_pixel(ui::Workspace& workspace) {
  const StackProblem& problem = problem_of(workspace);
  const Point chosen = look_of(workspace).chosen;
  const bool new_cube = std::exchange(cube_, problem.cube).lock() != problem.cube;
  if (Region{0, 0, problem.size.width, problem.size.height}.contains(chosen) && !(new_cube && chosen == suggested_))
    return;
  suggested_ = point_with_outlier(problem);
  workspace.view.look.set("x", suggested_.x);
  workspace.view.look.set("y", suggested_.y);
}

void StackUi::advance_frames(ui::Workspace& workspace) {
  constexpr double frames_a_second = 2.5;  // at the lowest speed
  Values& look = workspace.view.look;
  int turn = std::exchange(frames_asked_, 0);
  if (turn != 0) look.set("play", "off");
  const Snapshot& snapshot = workspace.snapshot();
  const int depth = problem_of(workspace).layout.depth;
  playing_ = snapshot.running && depth > 1 && look_text(workspace, "play") == "on" && look_of(workspace).split > 0;
  const double due = frame_age_.seconds() * frames_a_second * static_cast<double>(snapshot.pace.steps_per_frame);
  if (playing_ && due >= 1) turn = 1;
  if (turn != 0 || !playing_) frame_age_ = {};
  if (turn != 0) look.set("frame", std::int64_t{(look_of(workspace).frame + turn + depth) % depth});
}

// Repeats the computation a few times, so that the panes show a warm median time. A stack has only one step, and a
// first step also loads the kernels and finds the size of its slices, so its time can be far too long. Only quick panes
// are timed again. Each repeat is a single command to the engine, so that no picture shows the panes starting over.
void StackUi::time_again(ui::Workspace& workspace) {
  constexpr int most_timings = 8;
  constexpr double quick_seconds = 0.15;
  constexpr double hopeless_seconds = 3;
  const auto is_worth_it = [](const Snapshot& snapshot) {
    const auto may_be_quick = [](const PaneStatus& pane) {
      return pane.step == 1 && pane.seconds_per_step.value_or(0) < hopeless_seconds;
    };
    return snapshot.running && !snapshot.panes.empty() && std::ranges::all_of(snapshot.panes, may_be_quick);
  };
  const Snapshot& snapshot = workspace.snapshot();
  std::string setup = to_text(snapshot.problem->settings);
  for (const PaneStatus& pane : snapshot.panes) {
    setup += pane.candidate.implementation->name + to_text(pane.candidate.knobs);
  }
  if (std::exchange(timed_, setup) != setup) {
    timings_left_ = std::make_shared<std::atomic<int>>(most_timings);
    timing_age_ = {};
  }
  if (*timings_left_ <= 0 || timing_age_.seconds() < quick_seconds || !is_worth_it(snapshot)) return;
  timing_age_ = {};
  workspace.engine().post_latest("time again", [=, left = timings_left_](Session& session) {
    if (!is_worth_it(session.snapshot()) || (*left)-- <= 0) return;
    const Stopwatch stopwatch;
    session.reset();
    session.work();
    while (!session.between_rounds() && stopwatch.seconds() < quick_seconds) session.work();
    if (!session.between_rounds()) *left = 0;
  });
}

void StackUi::draw_plots(ui::Workspace& workspace) {
  ui::draw_plot_row({{"View", 14.5F, 0, [&] { draw_controls(workspace); }},
                     {"Values", 13, 1, [&] { histogram_.draw(workspace); }},
                     {"Pixel", 15, 1, [&] { draw_column(workspace); }}});
}

bool StackUi::drag(const ui::Drag& drag, ui::Workspace& workspace) {
  constexpr double longest_click = 4;  // in pixels
  View& view = workspace.view;
  const double x = view.to_pixel(drag.point).x;
  if (drag.starts) {
    const double off_split = std::abs(x - look_of(workspace).split * view.size.x);
    holds_split_ = look_text(workspace, "show") == "split" && off_split < ui::em(0.6F);
    travel_ = 0;
  }
  travel_ += glm::length(drag.moved);
  if (travel_ > longest_click) {
    if (holds_split_) view.look.set("split", std::clamp(x / view.size.x, 0.01, 0.99));
    return holds_split_;
  }
  const Point point{std::llround(std::floor(drag.point.x)), std::llround(std::floor(drag.point.y))};
  if (drag.ends && workspace.snapshot().bounds.contains(point)) {
    view.look.set("x", point.x);
    view.look.set("y", point.y);
  }
  return true;
}

void StackUi::handle_keys() {
  for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    if (character == ',' || character == '.') frames_asked_ += character == '.' ? 1 : -1;
  }
}

std::vector<ui::KeyHelp> StackUi::key_help() const {
  return {{"Click", "Plot that pixel's column"},
          {"Left drag", "Move the line between the input and the result, or else pan"},
          {", and .", "The frame before, and the next"}};
}

std::string StackUi::caption(const ui::Workspace& workspace) const {
  const StackProblem& problem = problem_of(workspace);
  const Look look = look_of(workspace);
  const std::string input = fmt::format("frame {} of {}", look.frame + 1, problem.layout.depth);
  std::string result =
      problem.operation.sorts() ? fmt::format("sorted, rank {}", look.rank) : problem.settings.text("op");
  const Snapshot& snapshot = workspace.snapshot();
  if (snapshot.panes.front().step == 0 && !snapshot.working) result += ": Space computes it";
  const std::string layer = layer_count(problem) > 1 ? layer_name(problem, look.layer) + ": " : "";
  if (look.split == 0 || look.split == 1) return layer + (look.split == 0 ? result : input);
  return layer + input + "  |  " + result;
}

std::vector<ui::Legend> StackUi::legends(const ui::Workspace& workspace) const {
  const auto legend = [](const char* name, Contrast contrast) {
    const auto colour = [contrast](float share) {
      return contrast.colour(contrast.brightness(std::lerp(contrast.black, contrast.white, share)));
    };
    return ui::Legend{name, format_value(contrast.black), format_value(contrast.white), colour};
  };
  const Look look = look_of(workspace);
  if (look.result_contrast.white == look.contrast.white) return {legend("Value", look.contrast)};
  return {legend("Input", look.contrast), legend("Result", look.result_contrast)};
}

}  // namespace warpscope::stack
