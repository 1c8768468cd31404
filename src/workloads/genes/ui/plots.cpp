#include "workloads/genes/ui/plots.hpp"

#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/text.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/plot_row.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/genes/paint/look.hpp"
#include "workloads/genes/paint/palette.hpp"

namespace warpscope::genes {
namespace {

namespace colours = ui::colours;
constexpr std::size_t entries_kept = 400;
constexpr int most_curves = 32;

struct Curve {
  Pixel colour = 0;
  std::vector<double> x;
  std::vector<double> y;

  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }
};

bool begin_plot(const char* name) {
  if (!ImPlot::BeginPlot(name, {-1, -1}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return false;
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoTickMarks, ImPlotAxisFlags_NoTickMarks);
  return true;
}

void end_plot(const char* name) {
  ImPlot::EndPlot();
  ui::mark(name);
}

void plot(const Curve& curve) {
  ImPlot::SetNextLineStyle(ImColor(curve.colour), ui::em(0.08F));
  ImPlot::PlotLine("##curve", curve.x.data(), curve.y.data(), static_cast<int>(curve.x.size()));
}

// Draws the legend: the genes' names in their colours, as many as fit on one line.
void draw_colour_key(const GenesProblem& problem, const std::vector<int>& places) {
  float room = ImGui::GetContentRegionAvail().x;
  for (bool first = true; const int place : places) {
    const std::string& name = problem.network->names[problem.watched[place]];
    if (!std::exchange(first, false)) ImGui::SameLine(0, ui::em(0.5F));
    room -= ui::width_of(name) + ui::em(0.5F);
    if (room < ui::em(1)) {
      ui::label("…", colours::faint);
      return;
    }
    ui::label(name, gene_colour(place));
  }
}

std::vector<int> first_places(const GenesProblem& problem) {
  std::vector<int> places;
  while (places.size() < std::min<std::size_t>(problem.watched.size(), most_curves))
    places.push_back(static_cast<int>(places.size()));
  return places;
}

// A bar for the share, with the text over it.
void draw_share(const std::string& name, double share, Pixel colour, const std::string& tooltip) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::GetWindowDrawList()->AddRectFilled(
      corner, {corner.x + static_cast<float>(share) * width, corner.y + ImGui::GetTextLineHeight()}, colour,
      ui::em(0.15F));
  ImGui::BeginGroup();
  ui::label(" " + name);
  const std::string percentage = fmt::format("{:.1f}% ", 100 * share);
  ui::align_right(ui::width_of(percentage));
  ui::label(percentage);
  ImGui::EndGroup();
  ui::explain(name, tooltip);
}

std::string describe_state(const GenesProblem& problem, const Levels& levels, const State& state) {
  const std::vector<float> typical = typical_levels(problem, levels, state);
  std::string text = state.stable ? "Typical levels:" : "The least disturbance would lead away from these levels:";
  for (const int gene : first_places(problem))
    text += fmt::format("{} {} {:.3g}", gene == 0 ? "" : ",", problem.network->names[gene], typical[gene]);
  return text;
}

}  // namespace

void SampleHistory::record(const GenesProblem& problem, const Sample& sample) {
  while (!entries.empty() && entries.back().step >= sample.step) entries.pop_back();
  Levels levels(sample.levels.genes, std::min(sample.levels.runs, runs_kept));
  for (auto to = levels.values.begin(); const int gene : std::views::iota(0, levels.genes))
    to = std::copy_n(sample.levels.row(gene).begin(), levels.runs, to);
  entries.push_back({sample.step, problem.fit ? 0 : problem.time_at(sample.step), sample.residual, std::move(levels)});
  if (entries.size() > entries_kept) entries.pop_front();
}

void draw_courses(const GenesProblem& problem, const SampleHistory& history, Values& look) {
  const int runs = history.entries.back().levels.runs;
  const bool many = runs > 1 && look.text("courses") == "runs";
  ui::plot_title("Level", "by time", runs > 1 ? ui::em(8.5F) : 0);
  if (runs > 1) {
    ui::align_right(ui::em(8));
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
    const auto choice = ui::segmented("courses",
                                      {{"One run", "Every gene of the chosen run"},
                                       {"Many", "The gene that is chosen as Across, in the first 16 runs"}},
                                      many ? 1 : 0);
    ImGui::PopStyleVar();
    if (choice) look.set("courses", *choice == 1 ? "runs" : "run");
  }
  const std::vector<int> places = many ? std::vector{chosen_genes(problem, look).front()} : first_places(problem);
  draw_colour_key(problem, places);

  std::vector<Curve> curves;
  double highest = 0.1 * problem.usual_level();
  const int first_run = many ? 0 : chosen_run(look, runs);
  for (const int place : places) {
    for (int run = first_run; run < (many ? runs : first_run + 1); ++run) {
      Curve& curve = curves.emplace_back(gene_colour(place));
      for (const SampleHistory::Entry& entry : history.entries) curve.add(entry.time, entry.levels.row(place)[run]);
      highest = std::max(highest, std::ranges::max(curve.y));
    }
  }
  if (!begin_plot("courses")) return;
  const double from = history.entries.front().time;
  const double span = std::max({history.entries.back().time - from, 100 * problem.interval, 1e-30});
  ImPlot::SetupAxesLimits(from, from + 1.02 * span, -0.02 * highest, 1.08 * highest, ImPlotCond_Always);
  for (const Curve& curve : curves) plot(curve);
  end_plot("courses");
}

void draw_states(const GenesProblem& problem, const Sample& sample, const States& states) {
  constexpr std::size_t most_shown = 20;
  ui::plot_title("Steady states", "");
  if (sample.moving.empty()) {
    ui::paragraph("For a network this large, they are found when you save them");
    return;
  }
  const double runs = sample.levels.runs;
  // Each kind has a limit of its own, so that an unstable state is never hidden below the stable ones.
  std::size_t stable = 0;
  std::size_t unstable = 0;
  std::size_t others = 0;
  std::size_t runs_of_others = 0;
  for (const State& state : states.list) {
    if (++(state.stable ? stable : unstable) > most_shown) {
      ++others;
      runs_of_others += state.runs.size();
      continue;
    }
    draw_share(state.stable ? fmt::format("state {}", stable) : "unstable",
               static_cast<double>(state.runs.size()) / runs, state.stable ? colours::selected : colours::field,
               ImGui::IsWindowHovered() ? describe_state(problem, sample.levels, state) : "");
  }
  if (others > 0) {
    draw_share(fmt::format("{} more", format_count(static_cast<std::int64_t>(others))),
               static_cast<double>(runs_of_others) / runs, colours::field, "Save the states to see them all");
  }
  draw_share("still moving", static_cast<double>(states.unsettled) / runs, colours::field,
             "Runs in which some level changes by over 0.01% in a decay time");
  if (sample.levels.runs < problem.runs)
    ui::paragraph(fmt::format("of the first {} runs", format_count(sample.levels.runs)));
}

void draw_fitted_courses(const GenesProblem& problem, const Fit& fit, const Sample& sample, const Values& look) {
  ui::plot_title("Level", "by time: the best candidate, and the measurements");
  const std::vector<int> places = first_places(problem);
  draw_colour_key(problem, places);
  if (!begin_plot("courses")) return;
  const std::vector<double>& times = fit.courses->times;
  const int experiment = chosen_run(look, fit.experiments());
  ImPlot::SetupAxesLimits(-0.01 * times.back(), 1.02 * times.back(), -0.02 * top_level(problem), top_level(problem),
                          ImPlotCond_Always);
  for (const int place : places) {
    const int gene = problem.watched[place];
    Curve fitted{gene_colour(place)};
    for (std::size_t time_point = 0; !sample.courses.empty() && time_point < times.size(); ++time_point)
      fitted.add(times[time_point],
                 sample.courses[(time_point * problem.genes() + gene) * fit.experiments() + experiment]);
    plot(fitted);
    Curve measured;
    for (const Observation& each : fit.courses->observations) {
      if (each.gene == gene && each.experiment == experiment) measured.add(times[each.time_point], each.level);
    }
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::em(0.14F), ImColor(fitted.colour), 0);
    ImPlot::PlotScatter("##measured", measured.x.data(), measured.y.data(), static_cast<int>(measured.x.size()));
  }
  end_plot("courses");
}

void draw_residuals(const SampleHistory& history) {
  Curve curve{colours::accent};
  for (const SampleHistory::Entry& entry : history.entries) {
    if (entry.residual >= 0) curve.add(static_cast<double>(entry.step), std::max(entry.residual, 1e-12));
  }
  ui::plot_title("Residual", curve.y.empty() ? "" : fmt::format("{:.3g}", curve.y.back()));
  ui::explain("residual",
              "The root of the mean squared difference between the best levels so far and the measured ones");
  ui::label("by generation", colours::faint);
  if (curve.y.empty() || !begin_plot("residuals")) return;
  const auto [lowest, highest] = std::ranges::minmax(curve.y);
  ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
  ImPlot::SetupAxesLimits(curve.x.front() - 1, std::max(curve.x.back(), 20.0) * 1.08, lowest / 10, highest * 2,
                          ImPlotCond_Always);
  plot(curve);
  end_plot("residuals");
}

}  // namespace warpscope::genes
