#include "workloads/nearest/ui/nearest_ui.hpp"

#include <fmt/format.h>

#include <bit>
#include <glm/geometric.hpp>
#include <set>

#include "core/text.hpp"
#include "ui/warps/warp_colours.hpp"
#include "ui/widgets/screen.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/nearest/paint/look.hpp"
#include "workloads/nearest/runs/map_run.hpp"
#include "workloads/nearest/ui/plots.hpp"

namespace warpscope::nearest {
namespace {

const NearestProblem& problem_of(const ui::Workspace& workspace) { return as_nearest(*workspace.snapshot().problem); }

Values look_of(const ui::Workspace& workspace) { return workspace.view.look.with_defaults(look_parameters()); }

int samples_on_show(const ui::Workspace& workspace) {
  return problem_of(workspace).acquired(std::max<std::int64_t>(workspace.snapshot().panes.front().step, 1));
}

glm::dvec2 on_grid(const NearestProblem& problem, std::int64_t number) {
  const Sample sample = (*problem.samples)[number];
  return {problem.geometry.column_of(sample.x), problem.geometry.row_of(sample.y)};
}

// The number of the sample nearest to a point of the grid, or -1 if none is close to it on the screen.
std::int64_t sample_at(const ui::Workspace& workspace, glm::dvec2 point) {
  const NearestProblem& problem = problem_of(workspace);
  double least = ui::em(0.5F) / workspace.view.scale;
  std::int64_t found = -1;
  for (std::int64_t number = 0, count = samples_on_show(workspace); number < count; ++number) {
    const double distance = glm::distance(point, on_grid(problem, number));
    if (distance >= least) continue;
    least = distance;
    found = number;
  }
  return found;
}

// The position in the user's units. It is rounded to about a hundredth of a grid pixel, so that the move is short
// enough to read as a --move flag.
Sample position_at(const GridGeometry& geometry, glm::dvec2 point) {
  const auto rounded = [](double value, double pixel) {
    const double power = std::pow(10.0, std::max(std::ceil(2 - std::log10(pixel)), 0.0));
    return std::round(value * power) / power;
  };
  const Sample exact = geometry.position(point.x, point.y);
  return {rounded(exact.x, geometry.extent.width() / geometry.width),
          rounded(exact.y, geometry.extent.height() / geometry.height)};
}

void draw_acquisition_choice(ui::Workspace& workspace) {
  constexpr std::int64_t maps_to_play = 400;
  const NearestProblem& problem = problem_of(workspace);
  ui::row_label("Acquire");
  const auto choice = ui::segmented("acquire",
                                    {{"At once", "Map the whole pattern"},
                                     {"Play", "Play the acquisition from its start. Batch sets the samples of a step"}},
                                    problem.maps() > 1 ? 1 : 0);
  if (!choice) return;
  const std::int64_t played = problem.maps() > 1 ? problem.batch : divide_up(problem.count(), maps_to_play);
  workspace.engine().post([batch = *choice == 1 ? played : 0](Session& session) {
    session.change({{"batch", batch}});
    session.set_running(true);
  });
}

}  // namespace

void NearestUi::update(ui::Workspace& workspace) {
  workspace.view.look = look_of(workspace);
  weight_worker_.follow(workspace.snapshot().problem);
}

void NearestUi::draw_setup(ui::Workspace& workspace) {
  Values& look = workspace.view.look = look_of(workspace);
  draw_acquisition_choice(workspace);
  ui::row_label("Show");
  const auto show = ui::segmented("show",
                                  {{"Distance", "Colour each pixel by its distance from the nearest sample"},
                                   {"Cells", "Colour each pixel by the number of its nearest sample"}},
                                  look.text("show") == "cells" ? 1 : 0);
  if (show) look.set("show", *show == 1 ? "cells" : "distance");
  ui::row_label("Dots");
  const auto dots =
      ui::segmented("dots", {{"On", "Draw the samples. Drag one to move it"}, {"Off", "Hide the samples"}},
                    look.text("dots") == "off" ? 1 : 0);
  if (dots) look.set("dots", *dots == 1 ? "off" : "on");
}

void NearestUi::draw_plots(ui::Workspace& workspace) {
  draw_pattern_plots(workspace, weight_worker_.latest(), look_of(workspace).integer("chosen"));
}

bool NearestUi::drag(const ui::Drag& drag, ui::Workspace& workspace) {
  constexpr double longest_click = 3;  // in pixels
  const NearestProblem& problem = problem_of(workspace);
  if (drag.starts) {
    const std::int64_t number = look_of(workspace).text("dots") == "on" ? sample_at(workspace, drag.point) : -1;
    workspace.view.look.set("chosen", number);
    drag_state_.reset();
    if (number < 0) return false;
    const Moves moves = problem.settings.has("move") ? parse_moves(problem.settings.text("move")) : Moves();
    drag_state_ = DragState{number, on_grid(problem, number) - drag.point, moves};
  }
  if (!drag_state_) return false;

  drag_state_->travel += glm::length(drag.moved);
  drag_state_->unsent = drag_state_->unsent || (drag_state_->travel > longest_click && drag.moved != glm::dvec2(0));
  // Each move restarts the panes, so the next is sent only once they have finished the last, unless the drag is ending
  // or an acquisition is being played.
  const Snapshot& snapshot = workspace.snapshot();
  if (drag_state_->unsent && (drag.ends || !snapshot.working || problem.maps() > 1)) {
    drag_state_->unsent = false;
    drag_state_->moves[drag_state_->number] = position_at(problem.geometry, drag.point + drag_state_->offset);
    workspace.engine().post_latest(
        "move", [text = format_moves(drag_state_->moves)](Session& session) { session.change({{"move", text}}); });
  }
  if (drag.ends) drag_state_.reset();
  return true;
}

std::vector<ui::KeyHelp> NearestUi::key_help() const {
  return {{"Click on a sample", "Show its position and weight"}, {"Drag a sample", "Move it"}};
}

// Rings each sample that the warp loads, with a line to it, since it is often out of view. The loaded bits are its
// position, whether they come from global memory or from a tile.
void NearestUi::draw_warp(const ui::Workspace& workspace, const ui::Screen& screen, const WarpReplay& replay,
                          std::size_t position) const {
  const simulator::Step& step = replay.steps[position];
  if (step.kind != simulator::Step::Kind::load || step.bytes != sizeof(CentredPoint) || !replay.owner) return;
  const KernelArray* const array = replay.array_of(step);
  if (step.space != ptx::Space::shared && (array == nullptr || array->name != samples_array)) return;

  const Grid grid = problem_of(workspace).grid();
  const Region& warp = replay.owner->warp_part;
  const ImVec2 from = screen.at(glm::dvec2(warp.x, warp.y) + glm::dvec2(warp.width, warp.height) / 2.0);
  std::set<std::uint64_t> samples;
  for (const int lane : simulator::Lanes{step.lanes}) samples.insert(step.values.at(lane));
  for (const std::uint64_t bits : samples) {
    const auto sample = std::bit_cast<CentredPoint>(bits);
    const ImVec2 to = screen.at(glm::dvec2(sample.x / grid.step_x, sample.y / grid.step_y) +
                                glm::dvec2(grid.width, grid.height) / 2.0);
    ImGui::GetWindowDrawList()->AddLine(from, to, ui::colours::faded(ui::colours::loaded, 0.7F));
    ImGui::GetWindowDrawList()->AddCircle(to, ui::em(0.4F), ui::colours::loaded, 0, 2);
  }
}

std::string NearestUi::caption(const ui::Workspace& workspace) const {
  const NearestProblem& problem = problem_of(workspace);
  const int shown = samples_on_show(workspace);
  std::string text = fmt::format("{}{} sample{}", shown < problem.count() ? format_count(shown) + " of " : "",
                                 format_count(problem.count()), problem.count() == 1 ? "" : "s");
  if (const auto* gap = std::any_cast<Gap>(&workspace.snapshot().panes.front().digest)) {
    text += fmt::format("\ngap {:.3g} units", gap->distance);
  }
  const std::int64_t chosen = look_of(workspace).integer("chosen");
  if (chosen < 0 || chosen >= shown) return text;
  const Sample sample = (*problem.samples)[chosen];
  text += fmt::format("\nsample {} at ({:.4g}, {:.4g})", chosen, sample.x, sample.y);
  const WeightResult& result = weight_worker_.latest();
  if (result.problem != workspace.snapshot().problem || result.weights.empty()) return text;
  return text + fmt::format("\nweight {:.4g} units²", result.weights[chosen]);
}

std::vector<ui::Legend> NearestUi::legends(const ui::Workspace& workspace) const {
  if (look_of(workspace).text("show") == "cells") {
    return {{"Sample", "0", format_count(problem_of(workspace).count() - 1), order_colour}};
  }
  const auto* gap = std::any_cast<Gap>(&workspace.snapshot().panes.back().digest);
  return {{"Units", "0", gap != nullptr ? fmt::format("{:.3g}", gap->distance) : "gap", distance_colour}};
}

}  // namespace warpscope::nearest
