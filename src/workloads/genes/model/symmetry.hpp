#pragma once

#include "workloads/genes/model/clusters.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

// Mirror genes are wired alike, as the two of a toggle switch are. This tells whether every group of runs in which such
// genes differ has a mirror image among the groups, of the same size within sampling error.
bool respects_symmetry(const GenesProblem& problem, const Levels& levels, const Groups& groups);

}  // namespace warpscope::genes
