#pragma once

#include <vector>

#include "engine/data/context.hpp"
#include "workloads/genes/model/levels.hpp"
#include "workloads/genes/model/problem.hpp"

// Results brought to the host.
namespace warpscope::genes {

class EnsembleRun;

// What the window's panels get of a run: its digest.
struct Sample {
  std::int64_t step = 0;
  Levels levels;              // of the watched genes, in the first runs. In a fit, none
  std::vector<float> moving;  // for each of those runs. Empty if the network is too large to ask in every frame

  // Of a fit.
  double residual = -1;
  std::vector<double> weights;
  std::vector<float> courses;  // as FitRun::leading_courses
};

const GenesProblem& problem_of(const Run& run);
Sample take_sample(const Run& run, Context& context);

// `values` is one of the run's arrays of levels.
Levels download(const EnsembleRun& run, const float* values, const Context& context);
// For each of the first runs, 0 if it has settled.
std::vector<float> find_moving(const EnsembleRun& run, int runs, Context& context);

}  // namespace warpscope::genes
