#pragma once

#include <vector>

#include "engine/data/context.hpp"
#include "workloads/genes/model/levels.hpp"
#include "workloads/genes/model/problem.hpp"

// Copies of a run's results on the host.
namespace warpscope::genes {

class EnsembleRun;

// A run's digest: the small part of its state that the window's panels draw.
struct Sample {
  std::int64_t step = 0;
  Levels levels;              // of the watched genes, in the first runs. Empty in a fit
  std::vector<float> moving;  // find_moving() of those runs. Empty if the network is too large to watch whole

  // These are set only in a fit.
  double residual = -1;
  std::vector<double> weights;
  std::vector<float> courses;  // as FitRun::leading_courses
};

const GenesProblem& problem_of(const Run& run);
Sample take_sample(const Run& run, Context& context);

// Copies `values`, which is one of the arrays of levels that `run` holds, to the host.
Levels download(const EnsembleRun& run, const float* values, const Context& context);
// Returns a flag for each of the first `runs` runs: 0 if it has settled, and 1 if it is still moving.
std::vector<float> find_moving(const EnsembleRun& run, int runs, Context& context);

}  // namespace warpscope::genes
