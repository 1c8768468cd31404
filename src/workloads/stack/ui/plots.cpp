#include "workloads/stack/ui/plots.hpp"

#include <fmt/format.h>
#include <implot.h>

#include <array>

#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/stack/model/inspected_column.hpp"
#include "workloads/stack/stack.hpp"
#include "workloads/stack/ui/controls.hpp"

namespace warpscope::stack {
namespace {

namespace colours = ui::colours;
constexpr ImPlotAxisFlags plain_axis = ImPlotAxisFlags_NoTickMarks | ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_Lock;

struct Points {
  std::vector<double> x;
  std::vector<double> y;

  void add(double at_x, double at_y) {
    x.push_back(at_x);
    y.push_back(at_y);
  }
  [[nodiscard]] int count() const { return static_cast<int>(x.size()); }
};

// Returns a histogram on a log scale. The heights run from 0 for an empty bin to 1 for a bin that holds every value.
Points count_in_bins(const std::vector<double>& values, double low, double high) {
  constexpr int bins = 80;
  constexpr double range = 5000;
  std::array<double, bins> counts{};
  for (const double value : values) {
    const double place = (value - low) / (high - low) * bins;
    if (place >= 0 && place < bins) ++counts.at(static_cast<std::size_t>(place));
  }
  Points points;
  for (int bin = 0; bin <= bins; ++bin) {
    const double share = counts.at(std::min(bin, bins - 1)) / std::max(static_cast<double>(values.size()), 1.0);
    points.add(std::lerp(low, high, static_cast<double>(bin) / bins), std::log1p(range * share) / std::log1p(range));
  }
  return points;
}

void plot_bins(const Points& bins, Pixel colour) {
  ImPlot::SetNextLineStyle(ImColor(colour));
  ImPlot::SetNextFillStyle(ImColor(colour), 0.3F);
  ImPlot::PlotStairs("##bins", bins.x.data(), bins.y.data(), bins.count(), ImPlotStairsFlags_Shaded);
}

void plot_dots(const Points& points, Pixel colour, ImPlotMarker marker, float size) {
  ImPlot::SetNextMarkerStyle(marker, size, ImColor(colour), ui::em(0.09F), ImColor(colour));
  ImPlot::PlotScatter("##dots", points.x.data(), points.y.data(), points.count());
}

void plot_rule(double place, Pixel colour, ImPlotInfLinesFlags flags) {
  ImPlot::SetNextLineStyle(ImColor(colour));
  ImPlot::PlotInfLines("##rule", &place, 1, flags);
}

void follow_with(std::string_view text, Pixel colour) {
  ImGui::SameLine(0, ui::width_of("  "));
  ui::label(text, colour);
}

// Plots the column twice: in the order of the frames on the left, and sorted on the right. Infinities are drawn at the
// plot's edges.
void plot_column(const InspectedColumn& inspected, int frame) {
  const auto depth = static_cast<double>(inspected.sorted.size());
  const double second = 1.15 * depth + 0.5;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const InspectedColumn::Entry& entry : inspected.sorted) {
    if (!std::isfinite(entry.value)) continue;
    low = std::min(low, entry.value);
    high = std::max(high, entry.value);
  }
  if (low > high) low = high = 0;
  const double margin = high > low ? 0.12 * (high - low) : std::max(0.1 * std::abs(low), 1.0);

  std::array<Points, 2> rejected_and_kept;
  for (double place = 0; const InspectedColumn::Entry& entry : inspected.sorted) {
    Points& points = rejected_and_kept.at(entry.kept ? 1 : 0);
    for (const double x : {static_cast<double>(entry.z), second + place++}) {
      if (!std::isnan(entry.value)) points.add(x, std::clamp(entry.value, low - 0.8 * margin, high + 0.8 * margin));
    }
  }

  const std::array middles{(depth - 1) / 2, second + (depth - 1) / 2};
  const std::array names{"by frame", "sorted"};
  const double side = 0.5 + 0.04 * depth;
  ImPlot::SetupAxes(nullptr, nullptr, plain_axis | ImPlotAxisFlags_NoGridLines, plain_axis);
  ImPlot::SetupAxisTicks(ImAxis_X1, middles.data(), 2, names.data());
  ImPlot::SetupAxesLimits(-side, second + depth - 1 + side, low - margin, high + margin, ImPlotCond_Always);
  plot_rule((depth - 1 + second) / 2, colours::faint, ImPlotInfLinesFlags_None);
  plot_rule(frame, colours::pressed, ImPlotInfLinesFlags_None);
  if (inspected.result && std::isfinite(*inspected.result))
    plot_rule(*inspected.result, colours::selected, ImPlotInfLinesFlags_Horizontal);
  const float size = ui::em(depth > 40 ? 0.08F : 0.18F);
  plot_dots(rejected_and_kept[0], colours::bad, ImPlotMarker_Cross, 1.3F * size);
  plot_dots(rejected_and_kept[1], colours::accent, ImPlotMarker_Circle, size);
}

}  // namespace

void Histogram::draw(ui::Workspace& workspace) {
  const Index layer = look_of(workspace).layer;
  const std::vector<double>& input = sample_of_layer(problem_of(workspace).cube->channel_samples, layer);
  const Levels levels(input);
  Values& look = workspace.view.look;
  const Contrast contrast = look_of(workspace).contrast;
  if (const auto* sample = std::any_cast<ResultSample>(&workspace.snapshot().panes.front().digest)) result_ = *sample;
  if (!dragging_) {
    const double low = std::min(levels.low, contrast.black);
    const double high = std::max(levels.high, contrast.white);
    low_ = low - 0.12 * (high - low);
    high_ = high + 0.25 * (high - low);
  }

  ui::label("Values", colours::text, ui::Font::bold);
  follow_with("input", colours::faint);
  follow_with("result", colours::accent);
  ui::align_right(ui::width_of("Auto") + 2 * ImGui::GetStyle().FramePadding.x);
  if (ImGui::SmallButton("Auto")) {
    look.erase("black");
    look.erase("white");
  }
  ui::explain("auto contrast", "Put the black and white points round nearly all of the input, or keep a sky dark");

  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding,
                       ImVec2(ui::em(0.9F), ImPlot::GetStyle().PlotPadding.y));  // for the outer labels
  if (!ImPlot::BeginPlot("##histogram", {-1, -1}, ImPlotFlags_CanvasOnly)) {
    ImPlot::PopStyleVar();
    return;
  }
  ImPlot::SetupAxes(nullptr, nullptr, plain_axis, plain_axis | ImPlotAxisFlags_NoDecorations);
  ImPlot::SetupAxesLimits(low_, high_, 0, 1, ImPlotCond_Always);
  plot_bins(count_in_bins(input, low_, high_), colours::faint);
  if (result_) plot_bins(count_in_bins(sample_of_layer(*result_, layer), low_, high_), colours::accent);

  const double least_gap = 1e-3 * (high_ - low_);
  double black = contrast.black;
  double white = contrast.white;
  const bool moved_black = ImPlot::DragLineX(0, &black, ImColor(colours::implementations.front()), ui::em(0.12F));
  const bool moved_white = ImPlot::DragLineX(1, &white, ImColor(colours::warning), ui::em(0.12F));
  if (moved_black) black = std::max(std::min(black, white - least_gap), low_);
  if (moved_white) white = std::max(std::min(white, high_), black + least_gap);
  if (moved_black || moved_white) {
    // Both are set, so that the other does not jump from its automatic place.
    look.set("black", std::clamp(levels.share_of(black), -1e9, 1e9));
    look.set("white", std::clamp(levels.share_of(white), -1e9, 1e9));
  }
  dragging_ = (dragging_ || moved_black || moved_white) && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  ImPlot::EndPlot();
  ImPlot::PopStyleVar();
  ui::explain("histogram",
              "How often each value occurs in a sample, on a log scale. Drag the two lines to set the contrast");
}

void draw_column(const ui::Workspace& workspace) {
  const StackProblem& problem = problem_of(workspace);
  const Look look = look_of(workspace);
  if (!Region{0, 0, problem.size.width, problem.size.height}.contains(look.chosen)) return;
  const InspectedColumn inspected(
      problem, look.first_pixel + (look.chosen.y * problem.size.width + look.chosen.x) * problem.channels);

  ui::label(fmt::format("({}, {})", look.chosen.x, look.chosen.y), colours::text, ui::Font::bold);
  if (inspected.result) follow_with("gives " + format_value(*inspected.result), colours::accent);
  const auto rejected = std::ranges::count(inspected.sorted, false, &InspectedColumn::Entry::kept);
  if (rejected > 0) follow_with(fmt::format("× {} left out", rejected), colours::bad);

  if (!ImPlot::BeginPlot("##column", {-1, -1}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
  plot_column(inspected, look.frame);
  ImPlot::EndPlot();
  ui::explain("column", problem.in_colour() ? "The red channel of the marked pixel. Click a picture to choose another"
                                            : "The column of the marked pixel. Click a picture to choose another");
}

}  // namespace warpscope::stack
