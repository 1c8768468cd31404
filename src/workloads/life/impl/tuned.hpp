#pragma once

#include "engine/model/implementation.hpp"
#include "gpu/compiler.hpp"
#include "workloads/life/runs/board_run.hpp"
#include "workloads/life/runs/decompositions.hpp"

namespace warpscope::life {

// The instance of the kernel in tuned_kernel.cuh that computes this pass.
gpu::KernelSource strip_kernel_source(const Pass& pass, Edge edge, int parts, int batch);

// The same for tuned_tiles.cuh.
gpu::KernelSource tile_kernel_source(const Pass& pass, Edge edge, const RegisterTiles& tiles);

// `tuned` for Larger than Life with a short range, in tuned_range.cpp.
bool suits_range_bits(const LifeProblem& problem);
gpu::KernelSource range_kernel_source(const RangeRule& rule, Edge edge);
std::unique_ptr<Run> start_range_bits(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context);

// `tuned` for the rest of Larger than Life, in tuned_wide.cu.
double running_sums_bytes(const Problem& problem);
std::unique_ptr<Run> start_running_sums(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context);

// `tuned` for rule tables, in tuned_table.cu.
std::unique_ptr<Run> start_table_walks(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context);

}  // namespace warpscope::life
