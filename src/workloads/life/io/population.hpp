#pragma once

#include <filesystem>

#include "engine/data/context.hpp"
#include "engine/model/workload.hpp"
#include "workloads/life/model/problem.hpp"

namespace warpscope::life {

// Writes the population of each generation up to the run's present one, as CSV. Fast implementations skip over
// generations, so this runs the problem again, one generation at a time. Throws BadInput if that does not end with the
// same board as `run`.
void write_population(const Workload& life, const LifeProblem& problem, const Run& run,
                      const std::filesystem::path& path, Context& context);

}  // namespace warpscope::life
