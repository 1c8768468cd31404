#pragma once

#include <filesystem>

#include "engine/data/context.hpp"
#include "engine/model/workload.hpp"
#include "workloads/life/model/problem.hpp"

namespace warpscope::life {

// Writes the population at each generation up to the run's, as CSV. Fast runs skip over generations, so it runs the
// problem again. Throws BadInput if that does not lead to the run's board.
void write_population(const Workload& life, const LifeProblem& problem, const Run& run,
                      const std::filesystem::path& path, Context& context);

}  // namespace warpscope::life
