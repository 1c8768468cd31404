#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "workloads/genes/model/states.hpp"
#include "workloads/genes/runs/ensemble_run.hpp"

// Writers of the CSV results. Each file has a column for each gene, in the network's order. All are collective.
namespace warpscope::genes {

// Writes a row for each run.
void write_levels(const Network& network, const Levels& levels, const std::filesystem::path& path);
void write_states(const GenesProblem& problem, const Levels& levels, const States& states,
                  const std::filesystem::path& path);

// Visits an ensemble for each piece of a rank's runs, in order.
using ForEachPiece = std::function<void(const std::function<void(const EnsembleRun&)>&)>;
// The pieces give the weights of the runs of `levels`.
void write_activations(const Network& network, const Levels& levels, const ForEachPiece& for_each_piece,
                       const std::filesystem::path& path, Context& context);

// A run does not store its earlier steps. So the pieces must be at step 0, and each step is written as it is computed.
void write_courses(const GenesProblem& problem, std::span<EnsembleRun* const> pieces, std::int64_t last_step,
                   Team& team, const std::filesystem::path& path, Context& context);

}  // namespace warpscope::genes
