#pragma once

#include "gpu/compiler.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

// Returns the source of the kernel in tuned_runs.cuh, specialised for this network. No level may ever exceed `ceiling`,
// which decides whether the kernel must guard against overflow.
gpu::KernelSource register_kernel_source(const GenesProblem& problem, double ceiling);

}  // namespace warpscope::genes
