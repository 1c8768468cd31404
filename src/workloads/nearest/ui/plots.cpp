#include "workloads/nearest/ui/plots.hpp"

#include <fmt/format.h>
#include <implot.h>

#include "core/text.hpp"
#include "ui/widgets/plot_row.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/nearest/paint/look.hpp"

namespace warpscope::nearest {
namespace {

namespace colours = ui::colours;
constexpr ImPlotFlags bare_plot = ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs;
constexpr double room_for_last_label = 1.03;

void scatter(const double* x, const double* y, std::size_t count, Pixel colour, float size) {
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Diamond, ui::em(size), ImColor(colour), 0, ImColor(Pixel{0}));
  ImPlot::PlotScatter("##dots", x, y, static_cast<int>(count));
}

void draw_weights(const WeightResult& result, bool current, std::int64_t chosen) {
  const std::vector<double>& radii = result.plotted_radii;
  // On a linear scale, a few huge cells would flatten the rest.
  const double largest = radii.empty() ? 0 : std::ranges::max(result.plotted_weights);
  const bool is_logarithmic = result.usual > 0 && largest > 4 * result.usual;
  const std::string detail =
      is_logarithmic ? "in units² (log scale), by radius in units" : "in units², by radius in units";
  ui::plot_title("Weight", current ? detail : detail + "; computing…");
  if (radii.empty() || !ImPlot::BeginPlot("weights", {-1, -1}, bare_plot)) return;

  const auto [nearest, furthest] = std::ranges::minmax(radii);
  const double from = nearest < furthest / 2 || nearest == furthest ? 0 : nearest;
  const double to = furthest > 0 ? from + (furthest - from) * room_for_last_label : 1;
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoTickMarks, ImPlotAxisFlags_NoTickMarks);
  if (is_logarithmic) {
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    const double least = std::max(std::ranges::min(result.plotted_weights), 1e-3 * result.usual);
    ImPlot::SetupAxesLimits(from, to, least / 1.5, 1.5 * largest, ImPlotCond_Always);
  } else {
    ImPlot::SetupAxesLimits(from, to, 0, largest > 0 ? 1.1 * largest : 1, ImPlotCond_Always);
  }
  scatter(radii.data(), result.plotted_weights.data(), radii.size(), colours::accent, 0.13F);
  if (chosen >= 0 && chosen < std::ssize(result.weights)) {
    const Sample sample = (*as_nearest(*result.problem).samples)[chosen];
    const double radius = std::hypot(sample.x, sample.y);
    scatter(&radius, &result.weights[chosen], 1, colours::rgb(newest_rgb), 0.35F);
  }
  ImPlot::EndPlot();
  ui::explain("weight plot",
              fmt::format("The area of each sample's cell in the whole pattern, for {} of the {} samples",
                          format_count(std::ssize(radii)), format_count(std::ssize(result.weights))));
}

void draw_gaps(const NearestProblem& problem, const ReadingLog& history) {
  ui::plot_title("Largest gap", "in units, by samples acquired");
  if (history.steps().empty() || !ImPlot::BeginPlot("gaps", {-1, -1}, bare_plot)) return;
  const std::vector<double>& gaps = history.series().front();
  std::vector<double> samples = history.steps();
  for (double& each : samples) each = problem.acquired(std::llround(each));

  const double top = 1.2 * std::max(std::ranges::max(gaps), problem.fields.front().tolerance);
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoTickMarks, ImPlotAxisFlags_NoTickMarks);
  ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
  ImPlot::SetupAxesLimits(0, static_cast<double>(problem.count()) * room_for_last_label,
                          std::clamp(gaps.back() / 1.5, top * 1e-6, top / 100), top, ImPlotCond_Always);
  ImPlot::SetNextLineStyle(ImColor(colours::rgb(gap_rgb)), ui::em(0.1F));
  ImPlot::PlotLine("##gap", samples.data(), gaps.data(), static_cast<int>(gaps.size()));
  scatter(&samples.back(), &gaps.back(), 1, colours::rgb(gap_rgb), 0.25F);
  ImPlot::EndPlot();
  ui::explain("gap plot", "The first pane's largest gap, as the acquisition goes on");
}

}  // namespace

void draw_pattern_plots(const ui::Workspace& workspace, const WeightResult& result, std::int64_t chosen) {
  const Snapshot& snapshot = workspace.snapshot();
  const NearestProblem& problem = as_nearest(*snapshot.problem);
  std::vector<ui::PlotPart> parts;
  if (problem.maps() > 1) parts.push_back({"Gap", 17, 1, [&] { draw_gaps(problem, snapshot.panes.front().readings); }});
  parts.push_back({"Weight", 17, 1, [&] { draw_weights(result, result.problem == snapshot.problem, chosen); }});
  ui::draw_plot_row(parts);
}

}  // namespace warpscope::nearest
