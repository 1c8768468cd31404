#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine/model/workload_list.hpp"

namespace warpscope::cli {

// The whole program. Results go to `out`, and errors and progress to stderr.
ExitStatus run_program(const std::vector<std::string>& arguments, const WorkloadList& workloads, std::ostream& out);

}  // namespace warpscope::cli
