#pragma once

#include <filesystem>

#include "engine/context.hpp"
#include "workloads/life/problem.hpp"

namespace warpscope::life {

// Writes the live cells, with the place, generation, rule and board that let Golly and us continue from them.
void write_rle(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);

}  // namespace warpscope::life
