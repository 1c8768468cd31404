#include "workloads/genes/ui/genes_ui.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "ui/panes/picture.hpp"
#include "ui/widgets/plot_row.hpp"
#include "ui/widgets/screen.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/workspace/workspace.hpp"
#include "workloads/genes/paint/look.hpp"
#include "workloads/genes/paint/palette.hpp"
#include "workloads/genes/parameters.hpp"

namespace warpscope::genes {
namespace {

// Changes one entry of the list setting `list`. The edit is made on the engine's thread, because the window's copy of
// the list may be a frame out of date.
void post_entry(ui::Workspace& workspace, const std::string& list, const std::string& name, const std::string& value) {
  workspace.notice.reset();
  workspace.engine().post_latest(list + " " + name, [=](Session& session) {
    session.change({{list, with_entry(session.snapshot().problem->settings.text(list), name, value)}});
  });
}

struct Slider {
  const char* name;
  const char* title;
  double least;
  double most;
  const char* format;
  const char* help;
};

void draw_slider(ui::Workspace& workspace, const Slider& slider, double value, bool is_set = true) {
  ui::row_label(slider.title);
  ImGui::PushID(slider.name);
  if (ui::slider("##value", value, slider.least, slider.most, is_set ? slider.format : "not set",
                 ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_NoInput)) {
    const bool exponent = slider.name == std::string_view("n");
    post_entry(workspace, "set", slider.name, exponent ? fmt::format("{:.2g}", value) : fmt::format("{:.3g}", value));
  }
  ImGui::PopID();
  ui::explain(std::string("slider ") + slider.name, std::string(slider.help) + ". For any other value, type it in Set");
}

void draw_sliders(ui::Workspace& workspace, const Constants& constants) {
  draw_slider(workspace, {"r", "Make r", 0.3, 30, "%.3g / time", "The most that a gene makes in a unit of time"},
              constants.r);
  draw_slider(workspace, {"d", "Decay d", 0.1, 10, "%.3g / time", "The rate at which every level decays"}, constants.d);
  draw_slider(workspace,
              {"n", "Hill n", 1, 10, "power %.3g", "The power of the weighted sums: how sharply genes switch"},
              constants.n);
  draw_slider(workspace,
              {"e", "Leak e", 0.03, 3, "level %.3g",
               "Acts as an activator that every gene has. Unless set, it is 0.3, or 1 for a gene with no activators"},
              constants.e.value_or(Constants::usual_e), constants.e.has_value());
  if (constants.k) {
    draw_slider(workspace, {"k", "Weight k", 0.01, 100, "%.3g / level", "The weight of every edge"}, *constants.k);
  } else {
    draw_slider(workspace, {"spread", "Spread", 1, 100, "1 to %.3g×", "The range that each run draws its weights from"},
                constants.spread);
  }
}

// Returns whether another gene was chosen.
bool draw_gene_choice(const GenesProblem& problem, Values& look, const char* axis, const char* title, int current) {
  std::vector<std::string> names(problem.watched.size());
  std::ranges::transform(problem.watched, names.begin(), [&](int gene) { return problem.network->names[gene]; });
  ui::row_label(title);
  const auto chosen = ui::choose(axis, names, current, "The gene along this axis of the density");
  if (chosen) look.set(axis, names[*chosen]);
  return chosen.has_value();
}

void draw_run_choice(Values& look, int runs, bool fits) {
  if (runs < 2) return;
  int run = chosen_run(look, runs) + 1;
  ui::row_label("Run");
  if (ui::slider("##run", run, 1, runs, "run %d", ImGuiSliderFlags_AlwaysClamp)) look.set("run", std::int64_t{run});
  ui::explain("chosen run",
              fits ? "Which of the measured runs is shown" : "The run that the graph and the courses show");
}

// Numbers the grid lines of one axis, inside the plot's lower or left edge, or the picture's if that is nearer. No
// number is written above `top`, where the caption is.
void draw_ticks(const ui::Screen& screen, const Plane& plane, int axis, float top) {
  const auto [low_corner, high_corner] = plot_corners(screen.view);
  const ImVec2 edge{std::max(screen.at(low_corner).x, screen.area.min.x),
                    std::min(screen.at(low_corner).y, screen.area.max.y)};
  const double low = plane.low.at(axis);
  const double range = plane.high.at(axis) - low;
  const double spacing = grid_spacing(range);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  // A plane from a scene may be far too narrow for its place, so the ticks are counted and not walked to the end.
  constexpr int most_ticks = 10;
  for (int tick = 0; tick < most_ticks; ++tick) {
    const double value = (std::ceil(low / spacing) + tick) * spacing;
    if (value > low + range) break;
    const ImVec2 place = screen.at(low_corner + (high_corner - low_corner) * ((value - low) / range));
    const std::string text = fmt::format("{:.4g}", value + 0.0);
    // The grid lines serve as ticks. A dash before a number would read as a minus.
    const ImVec2 corner = axis == 0 ? ImVec2(place.x - ui::width_of(text) / 2, edge.y - ui::em(1.1F))
                                    : ImVec2(edge.x + ui::em(0.2F), place.y - ui::em(0.5F));
    // The two axes' numbers would meet in the corner.
    const bool is_clear = axis == 0 ? corner.x > edge.x + ui::em(0.5F) : corner.y < edge.y - ui::em(2.1F);
    const bool is_whole = corner.y >= top && corner.x + ui::width_of(text) <= screen.area.max.x;
    if (!is_clear || !is_whole) continue;
    draw.AddRectFilled({corner.x - ui::em(0.15F), corner.y},
                       {corner.x + ui::width_of(text) + ui::em(0.15F), corner.y + ui::em(1)},
                       ui::colours::faded(ui::colours::panel, 0.85F), ui::em(0.2F));
    draw.AddText(corner, ui::colours::faint, text.c_str());
  }
}

}  // namespace

void GenesUi::update(ui::Workspace& workspace) {
  const Snapshot& snapshot = workspace.snapshot();
  const auto* const digest = std::any_cast<std::shared_ptr<const Sample>>(&snapshot.panes.front().digest);
  Values& look = workspace.view.look = workspace.view.look.with_defaults(look_parameters());
  if (digest == nullptr || *digest == sample_) return;
  const std::shared_ptr<const Sample>& sample = *digest;

  const auto previous = std::exchange(problem_, std::static_pointer_cast<const GenesProblem>(snapshot.problem));
  const bool other_genes =
      !previous || previous->network != problem_->network || previous->watched != problem_->watched;
  const bool other_kind =
      other_genes || previous->runs != problem_->runs || previous->fit.has_value() != problem_->fit.has_value();
  const bool moved_on = sample_ && sample->step != sample_->step;
  sample_ = sample;
  if (other_genes) graph_ = Graph(*problem_);
  if (other_kind) history_ = {};
  history_.record(*problem_, *sample);
  if (!finder_ || previous != problem_) finder_.emplace(*problem_);
  states_ = sample->moving.empty() ? States{} : finder_->find(sample->levels, sample->moving);
  if (picture_of(*problem_) != Picture::density) return;

  // The plane is fitted afresh if there is none, or when the runs start again at step 0. A plane that was loaded from a
  // scene is kept, because a scene also restores the runs, which are then past step 0.
  const std::optional<Plane> plane = plane_in(look, *problem_);
  if (!plane || (sample->step == 0 && (moved_on || previous != problem_) && previous)) {
    fit_plane(look);
  } else if (moved_on && !other_kind) {
    look.set("plane", plane_text(follow_runs(*problem_, look, sample->levels, plane)));
  }
}

void GenesUi::fit_plane(Values& look) {
  look.set("plane", plane_text(follow_runs(*problem_, look, sample_->levels, {})));
}

void GenesUi::draw_axes(ui::Workspace& workspace) {
  Values& look = workspace.view.look;
  ui::row_label("Axes");
  const auto axes = ui::segmented(
      "axes",
      {{"Genes", "The levels of two genes"}, {"PCA", "The first two principal components: where the runs differ most"}},
      shows_components(*problem_, look) ? 1 : 0);
  if (axes) look.set("axes", *axes == 1 ? "components" : "genes");
  bool changed = axes.has_value();
  if (!shows_components(*problem_, look)) {
    const std::array<int, 2> genes = chosen_genes(*problem_, look);
    changed |= draw_gene_choice(*problem_, look, "across", "Across", genes.front());
    changed |= draw_gene_choice(*problem_, look, "up", "Up", genes.back());
  }
  if (changed) fit_plane(look);
}

void GenesUi::draw_setup(ui::Workspace& workspace) {
  if (!sample_) return;
  draw_sliders(workspace, problem_->constants);
  if (picture_of(*problem_) == Picture::density) draw_axes(workspace);
  const std::optional<Fit>& fit = problem_->fit;
  draw_run_choice(workspace.view.look,
                  fit ? fit->experiments() : std::min(sample_->levels.runs, SampleHistory::runs_kept), fit.has_value());
}

void GenesUi::draw_plots(ui::Workspace& workspace) {
  if (!sample_) return;
  const GenesProblem& problem = *problem_;
  Values& look = workspace.view.look;
  const ui::PlotPart graph{"Graph", 14, problem.watched.size() > 8 ? 2.5F : 0.3F, [&] {
                             if (const auto hold = graph_.draw(problem, *sample_, look))
                               post_entry(workspace, "hold", hold->gene, hold->value);
                           }};
  if (problem.fit) {
    ui::draw_plot_row({graph,
                       {"Levels", 14, 2, [&] { draw_fitted_courses(problem, *problem.fit, *sample_, look); }},
                       {"Fit", 10, 0.3F, [&] { draw_residuals(history_); }}});
  } else {
    ui::draw_plot_row({graph,
                       {"Levels", 14, 2, [&] { draw_courses(problem, history_, look); }},
                       {"States", 10, 0.3F, [&] { draw_states(problem, *sample_, states_); }}});
  }
}

std::vector<ui::KeyHelp> GenesUi::key_help() const {
  return {{"Click on a gene", "In the graph: knock it out, then hold it high, then let it go"}};
}

void GenesUi::draw_over(const ui::Workspace& workspace, const ui::Screen& screen) const {
  if (!sample_ || picture_of(*problem_) != Picture::density || workspace.shows_diagram()) return;
  if (const std::optional<Plane> plane = plane_in(workspace.view.look, *problem_)) {
    const float top = ui::caption_area(caption(workspace), screen).max.y;
    for (const int axis : {0, 1}) draw_ticks(screen, *plane, axis, top);
  }
}

std::string GenesUi::caption(const ui::Workspace& workspace) const {
  if (!sample_) return {};
  const GenesProblem& problem = *problem_;
  const Values& look = workspace.view.look;
  if (problem.fit) {
    return fmt::format("generation {}: level by time", sample_->step);
  }
  std::string text = fmt::format("time {:.2f}", problem.time_at(sample_->step));
  const std::optional<Plane> plane = plane_in(look, problem);
  if (picture_of(problem) == Picture::cells || !plane) {
    const Region world = world_of(problem);
    const glm::dvec2 cursor = workspace.hovered.value_or(glm::dvec2(-1));
    const Point cell{std::llround(std::floor(cursor.x)), std::llround(std::floor(cursor.y))};
    const std::int64_t gene = world.contains(cell) ? cell.y * world.width + cell.x : problem.genes();
    return text + (gene < problem.genes() ? ", " + problem.network->names[gene] : ", a cell for each gene");
  }
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::string name = shows_components(problem, look)
                                 ? fmt::format("PC{}", axis + 1)
                                 : problem.network->names[problem.watched[chosen_genes(problem, look).at(axis)]];
    text += fmt::format("{} {}", axis == 0 ? "  →" : "  ↑", name);
  }
  return text;
}

std::vector<ui::Legend> GenesUi::legends(const ui::Workspace& /*workspace*/) const {
  if (!sample_) return {};
  if (picture_of(*problem_) == Picture::cells)
    return {{"Level", "0", fmt::format("{:.3g}", top_level(*problem_)), aurora}};
  return {{"Runs", "1", format_count(brightest_count(*problem_)), aurora, /*at_top=*/true}};
}

}  // namespace warpscope::genes
