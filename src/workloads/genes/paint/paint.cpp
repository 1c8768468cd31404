#include "workloads/genes/paint/paint.hpp"

#include "workloads/genes/paint/look.hpp"
#include "workloads/genes/paint/paint_kernels.hpp"
#include "workloads/genes/paint/palette.hpp"
#include "workloads/genes/runs/fit_run.hpp"
#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {
namespace {

// Returns the scale that maps `low` to `low_pixel` and `high` to `high_pixel`.
Scale scale_between(double low, double high, double low_pixel, double high_pixel) {
  const double pixels_a_unit = (high_pixel - low_pixel) / (high - low);
  return {static_cast<float>(low_pixel - low * pixels_a_unit), static_cast<float>(pixels_a_unit)};
}

Density empty_density(const View& view, const Canvas& canvas, const Plane& plane, Scratch& scratch,
                      const Context& context) {
  const glm::dvec2 low = view.to_pixel(plot_corners(view).front());
  const glm::dvec2 high = view.to_pixel(plot_corners(view).back());
  const auto axis = [&](int index) {
    const double from = plane.low.at(index);
    const double to = plane.high.at(index);
    return Axis{scale_between(from, to, low[index], high[index]), static_cast<float>(from), static_cast<float>(to),
                static_cast<float>(grid_spacing(to - from))};
  };
  const std::int64_t pixels = std::int64_t{canvas.width} * canvas.height;
  auto* const counts = scratch.reserve<unsigned>(canvas.where, 2 * pixels);
  context.fill_with_zeros(canvas.where, counts, pixels * std::int64_t{sizeof(unsigned)});
  return {canvas, axis(0), axis(1), counts, reinterpret_cast<float*>(counts + pixels)};
}

template <class T>
const T* uploaded_to(const std::vector<T>& values, Where where, Scratch& scratch, const Context& context) {
  T* const copy = scratch.reserve<T>(where, std::ssize(values));
  context.copy(where, copy, values.data(), std::ssize(values) * std::int64_t{sizeof(T)});
  return copy;
}

void paint_ensemble(const EnsembleRun& run, const View& view, const Canvas& canvas, Context& context) {
  const GenesProblem& problem = run.problem();
  std::optional<Plane> plane = plane_in(view.look, problem);
  if (!plane) plane = follow_runs(problem, view.look, take_sample(run, context).levels, {});
  std::vector<ProjectionTerm> terms;
  for (std::size_t i = 0; i < problem.watched.size(); ++i) {
    const ProjectionTerm term{problem.watched[i], static_cast<float>(plane->directions.front()[i]),
                              static_cast<float>(plane->directions.back()[i])};
    if (term.across != 0 || term.up != 0 || terms.empty()) terms.push_back(term);
  }
  BorrowedScratch density_memory(context);
  const Density density = empty_density(view, canvas, *plane, density_memory, context);
  BorrowedScratch scratch(context);
  count_runs(density, run.levels(), problem.runs, uploaded_to(terms, canvas.where, scratch, context),
             static_cast<int>(terms.size()), context);
  shade(density, static_cast<float>(brightest_count(problem)), context);
}

void paint_fit(const FitRun& run, const View& view, const Canvas& canvas, Context& context) {
  const GenesProblem& problem = run.problem();
  const Fit& fit = run.fit();
  const int experiment = chosen_run(view.look, fit.experiments());
  const std::vector<float> times(fit.courses->times.begin(), fit.courses->times.end());
  BorrowedScratch density_memory(context);
  const Density density =
      empty_density(view, canvas, {.high = {times.back(), top_level(problem)}}, density_memory, context);
  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  if (run.courses() != nullptr) {
    count_courses(
        density,
        {run.courses() + std::int64_t{experiment} * fit.population, uploaded_to(times, canvas.where, scratch, context),
         fit.time_points(), problem.genes(), fit.population, problem.runs, problem.items()},
        context);
  }
  shade(density, static_cast<float>(brightest_count(problem)), context);

  std::vector<Dot> dots;
  for (const Observation& each : fit.courses->observations) {
    if (each.experiment == experiment)
      dots.push_back({times[each.time_point], static_cast<float>(each.level), gene_colour(each.gene)});
  }
  draw_dots(density, uploaded_to(dots, canvas.where, second_scratch, context), static_cast<int>(dots.size()), context);
}

}  // namespace

void paint_run(const Run& run, const View& view, const Canvas& canvas, Context& context) {
  const GenesProblem& problem = problem_of(run);
  if (picture_of(problem) == Picture::courses) {
    paint_fit(static_cast<const FitRun&>(run), view, canvas, context);
  } else if (picture_of(problem) == Picture::density) {
    paint_ensemble(static_cast<const EnsembleRun&>(run), view, canvas, context);
  } else {
    const glm::dvec2 corner = view.to_pixel({0, 0});
    paint_cells(canvas, static_cast<const EnsembleRun&>(run).levels(), problem.genes(),
                static_cast<int>(world_of(problem).width), scale_between(0, 1, corner.x, corner.x + view.scale),
                scale_between(0, 1, corner.y, corner.y + view.scale), static_cast<float>(top_level(problem)), context);
  }
}

}  // namespace warpscope::genes
