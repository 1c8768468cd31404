#pragma once

// The arguments of the kernels. In every array that has a value for each run, the run is the fastest index, so that the
// threads of a warp walk the same list of edges and their loads coalesce. With one run, such an array is simply indexed
// by gene or by edge.

#include <algorithm>
#include <atomic>

#include "workloads/genes/model/model.hpp"

namespace warpscope::genes {

// The network and its weights, in CSR form. List g holds the activators of gene g, and list genes + g its inhibitors.
struct Model {
  int genes;
  int runs;
  const int* first;      // each list's first edge, followed by the number of edges
  const int* source;     // the gene that each edge comes from
  const float* weights;  // of each edge, in each run
  const float* basal;    // of each gene
  Kinetics kinetics;

  [[nodiscard]] HOST_DEVICE int at(int row, int run) const { return row * runs + run; }
  [[nodiscard]] HOST_DEVICE int items() const { return genes * runs; }

  // Returns the weighted sum of one list in one run, whose levels are `pitch` floats apart. The terms are added in
  // parts, since a single float sum of a hub gene's 100,000 terms would lose two digits.
  [[nodiscard]] HOST_DEVICE float sum(int list, int run, const float* levels, int pitch) const {
    constexpr int part_length = 256;
    float total = 0;
    for (int edge = first[list], end = first[list + 1]; edge < end;) {
      float part = 0;
      for (const int stop = std::min(edge + part_length, end); edge < stop; ++edge) {
        const int place = source[edge] * pitch;
        part += weights[at(edge, run)] * levels[place];
      }
      total += part;
    }
    return total;
  }
};

HOST_DEVICE inline void atomic_max(float& largest, float value) {
#ifdef __CUDA_ARCH__
  // Non-negative floats have the same order as their bits do when read as integers.
  const float seen = static_cast<volatile float&>(largest);  // other threads are raising it
  if (value > seen) atomicMax(reinterpret_cast<int*>(&largest), __float_as_int(value));
#else
  const std::atomic_ref shared(largest);
  for (float seen = shared.load(std::memory_order_relaxed); value > seen;) {
    if (shared.compare_exchange_weak(seen, value)) break;
  }
#endif
}

// One Runge-Kutta stage of every gene in every run. An implementation sums the lists over `trial`, and calls finish().
struct Stage {
  Model model;
  SubstepLimits limits;
  int index;
  StageWeights weights;
  SubstepController* controllers;
  const float* levels;  // the levels at the start of the substep
  const float* trial;
  float* next_trial;
  float* result;
  float* error;
  float* activations;  // if this is set, finish() only stores the activations here, and nothing is integrated

  [[nodiscard]] HOST_DEVICE bool idle(int run) const {
    return activations == nullptr && controllers[run].at_step_end(limits);
  }

  HOST_DEVICE void finish(int gene, int run, float activators, float inhibitors) const {
    const int item = model.at(gene, run);
    if (activations != nullptr) {
      activations[item] = model.kinetics.power(activators);
      return;
    }
    const float rate = model.kinetics.rate(trial[item], activators, inhibitors, model.basal[gene]);
    float result_so_far = index == 0 ? levels[item] : result[item];
    float error_so_far = index == 0 ? 0 : error[item];
    const float next = weights.apply(rate, controllers[run].next_dt(limits), result_so_far, error_so_far);
    result[item] = result_so_far;
    if (index + 1 < stage_count) {
      next_trial[item] = next;
      error[item] = error_so_far;
    } else {
      atomic_max(controllers[run].error, limits.error_ratio(error_so_far, levels[item]));
    }
  }
};

// A stage, as the `update` of the teaching kernels.
struct StageUpdate {
  Stage stage;

  [[nodiscard]] HOST_DEVICE bool is_active(int run) const { return !stage.idle(run); }
  HOST_DEVICE void operator()(int gene, int run, float activators, float inhibitors) const {
    stage.finish(gene, run, activators, inhibitors);
  }
};

// The work of one launch of a FusedRun: take the runs from `first_run` up to `end_run` through `steps` whole steps.
struct Integration {
  Model model;
  SubstepLimits limits;
  int steps;
  int first_run;
  int end_run;
  SubstepController* controllers;
  const float* in;
  float* out;
};

}  // namespace warpscope::genes
