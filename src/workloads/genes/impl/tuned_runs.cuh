#pragma once

// A thread keeps a whole run in its registers: the weights, the levels and all the stages.
//
// Registers cannot be indexed, so the network is a template argument, and NVRTC compiles the kernel for it. Each edge
// is then one fused multiply-add, and memory is touched only at the start and the end of a launch.

#include "workloads/genes/model/model.hpp"

namespace warpscope::genes {

constexpr int most_genes_in_registers = 256;

// The kernel's argument: an Integration without the network, which is compiled in.
struct RunsJob {
  SubstepLimits limits;
  float exponent;
  int steps;
  int first_run;
  int end_run;
  int runs;
  const float* weights;
  SubstepController* controllers;
  const float* in;
  float* out;
  // Instructions read these straight from the constant bank. A held gene has no production and no decay.
  struct {
    float production;
    float decay;
    float basal;
  } gene[most_genes_in_registers];
};

// Each of `edges` encodes an edge as list × genes + source. If `may_overflow` is false, the powers are known to stay
// finite, and a cheaper formula is used.
template <int whole_exponent, bool may_overflow, int genes, int... edges>
__global__ void step_in_registers(const __grid_constant__ RunsJob job) {
  constexpr int edge_count = sizeof...(edges);
  constexpr int stages_unrolled = edge_count + 14 * genes <= 500 ? stage_count : 1;
  const Kinetics kinetics{0, 0, job.exponent, whole_exponent};
  const int run = job.first_run + blockIdx.x * blockDim.x + threadIdx.x;
  if (run >= job.end_run) return;

  float weight[edge_count + 1];
  float level[genes];
#pragma unroll
  for (int edge = 0; edge < edge_count; ++edge) weight[edge] = job.weights[edge * job.runs + run];
#pragma unroll
  for (int gene = 0; gene < genes; ++gene) level[gene] = job.in[gene * job.runs + run];
  SubstepController controller = job.controllers[run];

  // One loop covers the attempts of all the steps. With a loop for each step, a warp would wait for its slowest run at
  // the end of every step, rather than only once.
  for (int steps_left = job.steps; steps_left > 0;) {
    const float dt = controller.next_dt(job.limits);
    float trial[genes];
    float result[genes];
    float error[genes];
#pragma unroll
    for (int gene = 0; gene < genes; ++gene) trial[gene] = result[gene] = level[gene], error[gene] = 0;

#pragma unroll stages_unrolled
    for (int stage = 0; stage < stage_count; ++stage) {
      float sum[2 * genes] = {};
      [[maybe_unused]] int edge = 0;
      ((sum[edges / genes] += weight[edge++] * trial[edges % genes]), ...);
      const StageWeights weights = weights_of(stage);
#pragma unroll
      for (int gene = 0; gene < genes; ++gene) {
        const auto [production, decay, basal] = job.gene[gene];
        const float on = kinetics.power(sum[gene]) + basal;
        const float share = may_overflow ? kinetics.expression(sum[gene], sum[genes + gene], basal)
                                         : quotient(on, 1 + on + kinetics.power(sum[genes + gene]));
        trial[gene] = weights.apply(production * share - decay * trial[gene], dt, result[gene], error[gene]);
      }
    }

#pragma unroll
    for (int gene = 0; gene < genes; ++gene)
      controller.error = larger(controller.error, job.limits.error_ratio(error[gene], level[gene]));
#pragma unroll
    for (int gene = 0; gene < genes; ++gene) level[gene] = controller.accepts() ? larger(0, result[gene]) : level[gene];
    controller.finish_attempt(job.limits);
    if (controller.at_step_end(job.limits)) controller.elapsed = 0, --steps_left;
  }

#pragma unroll
  for (int gene = 0; gene < genes; ++gene) job.out[gene * job.runs + run] = level[gene];
  job.controllers[run] = controller;
}

}  // namespace warpscope::genes
