#pragma once

#include <filesystem>

#include "workloads/genes/runs/ensemble_run.hpp"

// The CSV files. Each has a column for each gene, in the network's order.
namespace warpscope::genes {

// A row for each run. `values` is one of the run's arrays of levels.
void write_levels(const EnsembleRun& run, const float* values, const std::filesystem::path& path, Context& context);
void write_activations(const EnsembleRun& run, const std::filesystem::path& path, Context& context);
void write_states(const EnsembleRun& run, const std::filesystem::path& path, Context& context);
// No run keeps its past, so this takes one that is at step 0, and writes each step as it comes.
void write_courses(EnsembleRun& run, std::int64_t last_step, const std::filesystem::path& path, Context& context);

}  // namespace warpscope::genes
