#pragma once

#include <vector>

#include "ui/workload_ui.hpp"

namespace warpscope::cli {

std::vector<ui::WorkloadEntry> all_workloads();

}  // namespace warpscope::cli
