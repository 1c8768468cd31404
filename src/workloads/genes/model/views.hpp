#pragma once

// What the kernels are given. Every array with a value for each run has the runs side by side, so that the threads of a
// warp walk the same list of edges and their loads coalesce. With one run, that is a plain array of genes.

#include <algorithm>
#include <atomic>

#include "workloads/genes/model/model.hpp"

namespace warpscope::genes {

// List g holds the activators of gene g, and list genes + g its inhibitors.
struct Model {
  int genes;
  int runs;
  const int* first;      // of each list's edges, and the end of the last
  const int* source;     // of each edge
  const float* weights;  // of each edge, in each run
  const float* basal;    // of each gene
  Kinetics kinetics;

  [[nodiscard]] HOST_DEVICE int at(int row, int run) const { return row * runs + run; }
  [[nodiscard]] HOST_DEVICE int items() const { return genes * runs; }

  // The run's levels are `pitch` apart. One float sum of a hub's 100,000 terms would lose two digits, so it goes in
  // parts.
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

HOST_DEVICE inline void raise_to(float& largest, float value) {
#ifdef __CUDA_ARCH__
  // Floats that are not negative order as their bits do.
  if (value > largest) atomicMax(reinterpret_cast<int*>(&largest), __float_as_int(value));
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
  Pacing pacing;
  int index;
  StageWeights weights;
  Clock* clocks;
  const float* levels;  // where the stride starts
  const float* trial;
  float* next_trial;
  float* result;
  float* error;
  float* activations;  // if this is set, they are all that is wanted

  [[nodiscard]] HOST_DEVICE bool idle(int run) const { return activations == nullptr && clocks[run].arrived(pacing); }

  HOST_DEVICE void finish(int gene, int run, float activators, float inhibitors) const {
    const int item = model.at(gene, run);
    if (activations != nullptr) {
      activations[item] = model.kinetics.power(activators);
      return;
    }
    const float rate = model.kinetics.rate(trial[item], activators, inhibitors, model.basal[gene]);
    float result_so_far = index == 0 ? levels[item] : result[item];
    float error_so_far = index == 0 ? 0 : error[item];
    const float next = weights.apply(rate, clocks[run].stride(pacing), result_so_far, error_so_far);
    result[item] = result_so_far;
    if (index + 1 < stage_count) {
      next_trial[item] = next;
      error[item] = error_so_far;
    } else {
      raise_to(clocks[run].error, pacing.error_share(error_so_far, levels[item]));
    }
  }
};

// Some whole steps of some runs, for an implementation that takes each run through them in one go.
struct Integration {
  Model model;
  Pacing pacing;
  int steps;
  int first_run;
  int end_run;
  Clock* clocks;
  const float* in;
  float* out;
};

}  // namespace warpscope::genes
