#pragma once

#include <array>
#include <optional>
#include <string>

#include "engine/data/view.hpp"
#include "workloads/genes/model/levels.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

const std::vector<Parameter>& look_parameters();

// What a pane shows.
enum class Picture {
  cells,    // one run: a cell for each gene
  density,  // an ensemble: the density of its runs, projected onto a plane
  courses,  // a fit: the time courses of its candidates, with the measured levels
};
Picture picture_of(const GenesProblem& problem);

// The world is the grid of cells or, for a plot, a square whose side is `plot_side`.
constexpr int plot_side = 4096;
Region world_of(const GenesProblem& problem);

// The genes on the horizontal and the vertical axis, as indices into GenesProblem::watched.
std::array<int, 2> chosen_genes(const GenesProblem& problem, const Values& look);
bool shows_components(const GenesProblem& problem, const Values& look);
// The run, or in a fit the experiment, that the graph and the courses show, from 0.
int chosen_run(const Values& look, int runs);

// The plane that an ensemble is shown in. Each axis is a direction over the watched genes, and a range along it.
struct Plane {
  std::array<Direction, 2> directions;
  std::array<double, 2> low{};
  std::array<double, 2> high{};
};

// Returns a plane that suits a sample of the runs. If there is a `previous` plane, the new one moves only a little from
// it, so that the picture does not jump.
Plane follow_runs(const GenesProblem& problem, const Values& look, const Levels& sample,
                  const std::optional<Plane>& previous);

std::string plane_text(const Plane& plane);
// Reads the plane that plane_text() stored in the look. Empty if there is none, or if it does not fit this problem.
std::optional<Plane> plane_in(const Values& look, const GenesProblem& problem);

// Where in the world a plot has the low ends of both its axes, and the high ends.
std::array<glm::dvec2, 2> plot_corners(const View& view);
// Returns a round spacing that gives about five grid lines over `range`.
double grid_spacing(double range);
// The level at the top of the colour scale, and of a fit's picture.
double top_level(const GenesProblem& problem);

}  // namespace warpscope::genes
