#pragma once

#include "gpu/compiler.hpp"
#include "workloads/life/board_run.hpp"

namespace warpscope::life {

// The instance of the kernel in tuned_kernel.cuh that computes this pass.
gpu::KernelSource strip_kernel_source(const Pass& pass, Edge edge, int batch);

}  // namespace warpscope::life
