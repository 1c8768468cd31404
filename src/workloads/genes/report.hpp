#pragma once

#include "engine/model/workload.hpp"
#include "workloads/genes/model/states.hpp"
#include "workloads/genes/runs/fit_run.hpp"

// What the command prints about a finished job.
namespace warpscope::genes {

Json fit_report(const FitRun& run);
// `states` is null if only the activations were computed.
Json ensemble_report(const GenesProblem& problem, std::int64_t step, const States* states);

}  // namespace warpscope::genes
