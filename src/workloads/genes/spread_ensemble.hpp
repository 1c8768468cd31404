#pragma once

#include "engine/spread/spread_job.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

// An ensemble whose tasks are its runs. A rank computes its share a piece at a time, and keeps only the final levels.
std::unique_ptr<SpreadJob> spread_ensemble(const Workload& workload, std::shared_ptr<const GenesProblem> problem,
                                           const Candidate& candidate, Context& context, Team& team);

int most_runs_a_piece(const GenesProblem& problem);

}  // namespace warpscope::genes
