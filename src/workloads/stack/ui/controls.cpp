#include "workloads/stack/ui/controls.hpp"

#include <fmt/format.h>

#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/stack/model/operation_text.hpp"

namespace warpscope::stack {
namespace {

using Kind = Operation::Kind;

void change_operation(ui::Workspace& workspace, Operation operation) {
  workspace.notice.reset();
  workspace.engine().post_latest("op",
                                 [text = to_text(operation)](Session& session) { session.change({{"op", text}}); });
}

// Draws buttons for the look parameter `name`. `options` must be in the order of that parameter's choices.
void draw_choice(ui::Workspace& workspace, const char* name, std::initializer_list<ui::Option> options,
                 std::size_t current) {
  const auto& choices = std::ranges::find(look_parameters(), name, &Parameter::name)->choices;
  if (const auto clicked = ui::segmented(name, options, current)) workspace.view.look.set(name, choices.at(*clicked));
}

void draw_frame(ui::Workspace& workspace, const Look& look) {
  Values& values = workspace.view.look;
  const bool plays = workspace.snapshot().running && look_text(workspace, "play") == "on";
  ui::row_label("Frame");
  if (ui::icon_button("play", plays ? ui::Icon::pause : ui::Icon::play,
                      "Play through the input's frames, or hold one")) {
    values.set("play", plays ? "off" : "on");
    if (!plays) workspace.engine().post([](Session& session) { session.set_running(true); });
  }
  ImGui::SameLine(0, ui::em(0.12F));
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  int number = look.frame + 1;
  if (ui::slider("##frame", number, 1, problem_of(workspace).layout.depth, "%d", ImGuiSliderFlags_AlwaysClamp)) {
    values.set("frame", std::int64_t{number - 1});
    values.set("play", "off");
    if (look.split == 0) values.set("show", "split");
  }
  ui::explain("frame", "The input frame on show (, and .)");
}

void draw_layer(ui::Workspace& workspace, const Look& look) {
  const auto count = static_cast<int>(layer_count(problem_of(workspace)));
  int number = static_cast<int>(look.layer) + 1;
  ui::row_label("Plane");
  if (ui::slider("##plane", number, 1, count, fmt::format("%d of {}", count).c_str(), ImGuiSliderFlags_AlwaysClamp)) {
    workspace.view.look.set("plane", std::int64_t{number - 1});
  }
  ui::explain("plane", "The channel, time, position or chip on show. Each is stacked apart from the others");
}

// A sorted result holds every rank, so the slider only chooses which one is shown. With any other operation, the slider
// changes the operation to rank:K.
void draw_rank(ui::Workspace& workspace, const Look& look) {
  const StackProblem& problem = problem_of(workspace);
  const Operation operation = problem.operation;
  int rank = operation.sorts() ? look.rank : 0;
  if (operation.kind == Kind::rank) rank = static_cast<int>(operation.amount);
  ui::row_label("Rank");
  if (ui::slider("##rank", rank, 0, problem.layout.depth - 1,
                 operation.sorts() || operation.kind == Kind::rank ? "%d" : "slide to choose",
                 ImGuiSliderFlags_AlwaysClamp)) {
    if (operation.sorts()) {
      workspace.view.look.set("rank", std::int64_t{rank});
    } else {
      change_operation(workspace, {Kind::rank, static_cast<double>(rank)});
    }
    if (look.split == 1) workspace.view.look.set("show", "split");
  }
  ui::explain("rank", "Show this place of every sorted column, from 0 for the lowest value");
}

void draw_amount(ui::Workspace& workspace, const char* label, double low, double high, const char* format,
                 const char* help) {
  Operation operation = problem_of(workspace).operation;
  ui::row_label(label);
  if (ui::slider("##amount", operation.amount, low, high, format, ImGuiSliderFlags_AlwaysClamp)) {
    change_operation(workspace, operation);
  }
  ui::explain("amount", help);
}

}  // namespace

std::string format_value(double value) {
  return std::abs(value) >= 1000 && std::abs(value) < 1e7 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

void draw_controls(ui::Workspace& workspace) {
  const Look look = look_of(workspace);
  const std::size_t shown = (look.split < 1 ? 1 : 0) + (look.split == 0 ? 1 : 0);
  ui::row_label("Show");
  draw_choice(workspace, "show",
              {{"Input", "A frame of the input"},
               {"Split", "A frame on the left and the result on the right. Drag the line between them"},
               {"Result", "What the operation makes of the frames"}},
              shown);
  draw_frame(workspace, look);
  if (layer_count(problem_of(workspace)) > 1) draw_layer(workspace, look);

  switch (problem_of(workspace).operation.kind) {
    case Kind::percentile:
      draw_amount(workspace, "Percent", 0, 100, "%.1f %%", "How far up the sorted column to look");
      break;
    case Kind::trimmed:
      draw_amount(workspace, "Trim", 0, 0.49, "%.2f of each end", "The fraction of the values to cut from each end");
      break;
    case Kind::clipped:
    case Kind::robust:
      draw_amount(workspace, "Clip at", 0.5, problem_of(workspace).operation.kind == Kind::robust ? 10 : 5,
                  "%.2f sigma", "Reject the values that are further from the median");
      break;
    default: draw_rank(workspace, look);
  }

  ui::row_label("Stretch");
  draw_choice(workspace, "stretch",
              {{"Linear", "Brightness follows the value"},
               {"Root", "The square root brings out faint things"},
               {"Asinh", "Linear for faint things, and logarithmic for bright ones"}},
              static_cast<std::size_t>(look.contrast.stretch));
  ui::row_label("Colours");
  ImGui::BeginDisabled(problem_of(workspace).in_colour());
  draw_choice(workspace, "colours",
              {{"Night", "From black through blue to pale yellow. NaN is dark red"},
               {"Grey", "From black to white. NaN is dark red"}},
              look.contrast.grey ? 1 : 0);
  ImGui::EndDisabled();
}

}  // namespace warpscope::stack
