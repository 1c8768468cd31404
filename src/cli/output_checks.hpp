#pragma once

#include <filesystem>
#include <span>

#include "cli/request.hpp"

// The checks that keep a command from overwriting its own inputs and results. They are made before the run.
namespace warpscope::cli {

// Throws BadInput if two of the request's outputs lead to one file. With --json, standard output is one of them.
void require_distinct_outputs(const Request& request);

// Throws BadInput if a screenshot, a clip or the --out file of `bench`, `check` or `inspect` would overwrite one of
// `inputs` or another file that the request reads, and MachineError if it cannot be written. A workload's own outputs
// are left to Output::require_savable().
void require_safe_outputs(const Request& request, std::span<const std::filesystem::path> inputs);

}  // namespace warpscope::cli
