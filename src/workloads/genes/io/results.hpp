#pragma once

#include <filesystem>

#include "workloads/genes/runs/ensemble_run.hpp"

// Writers of the CSV results. Each file has a column for each gene, in the network's order.
namespace warpscope::genes {

// Writes a row for each run of the ensemble. `values` is one of the arrays of levels that `run` holds.
void write_levels(const EnsembleRun& run, const float* values, const std::filesystem::path& path, Context& context);
void write_activations(const EnsembleRun& run, const std::filesystem::path& path, Context& context);
void write_states(const EnsembleRun& run, const std::filesystem::path& path, Context& context);
// A run does not store its earlier steps. So `run` must be at step 0, and each step is written as it is computed.
void write_courses(EnsembleRun& run, std::int64_t last_step, const std::filesystem::path& path, Context& context);

}  // namespace warpscope::genes
