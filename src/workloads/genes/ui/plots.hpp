#pragma once

#include <deque>
#include <vector>

#include "workloads/genes/model/states.hpp"
#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {

// The latest samples, for the plots against time. A run does not store its earlier steps, so the window keeps them.
struct SampleHistory {
  static constexpr int runs_kept = 16;

  struct Entry {
    std::int64_t step;
    double time;
    double residual;
    Levels levels;  // of the first runs
  };

  // Replaces whatever was recorded at or after the sample's step.
  void record(const GenesProblem& problem, const Sample& sample);

  std::deque<Entry> entries;
};

// Each of these fills the present window.
void draw_courses(const GenesProblem& problem, const SampleHistory& history, Values& look);
void draw_states(const GenesProblem& problem, const Sample& sample, const States& states);
void draw_fitted_courses(const GenesProblem& problem, const Fit& fit, const Sample& sample, const Values& look);
void draw_residuals(const SampleHistory& history);

}  // namespace warpscope::genes
