#pragma once

#include "gpu/compiler.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

// The kernel of tuned_runs.cuh for this network, if no level is or will be above `ceiling`.
gpu::KernelSource register_kernel_source(const GenesProblem& problem, double ceiling);

}  // namespace warpscope::genes
