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
  density,  // an ensemble: its runs in a plane
  courses,  // a fit: its candidates' courses over the measurements
};
Picture picture_of(const GenesProblem& problem);

// What the camera moves over. A plot is a square of that side.
constexpr int plot_side = 4096;
Region world_of(const GenesProblem& problem);

// The places of two genes among the watched ones, across and up.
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

// A plane that suits a sample of the runs. From a `previous` one it moves only a little, so that the picture is calm.
Plane follow_runs(const GenesProblem& problem, const Values& look, const Levels& sample,
                  const std::optional<Plane>& previous);

std::string plane_text(const Plane& plane);
// Empty if the look has none for this problem.
std::optional<Plane> plane_in(const Values& look, const GenesProblem& problem);

// A round distance for about five grid lines over that range.
double grid_spacing(double range);
// The level at the top of the colour scale, and of a fit's picture.
double top_level(const GenesProblem& problem);

}  // namespace warpscope::genes
