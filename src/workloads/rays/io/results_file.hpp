#pragma once

#include <filesystem>

#include "workloads/rays/runs/results.hpp"

namespace warpscope::rays {

void write_csv(const RaysProblem& problem, const Results& results, const std::filesystem::path& path);

}  // namespace warpscope::rays
