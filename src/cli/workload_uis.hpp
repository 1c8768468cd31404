#pragma once

#include "ui/workspace/workload_ui.hpp"

namespace warpscope::cli {

// A workload that has no tools or plots of its own gets the plain WorkloadUi.
std::unique_ptr<ui::WorkloadUi> make_workload_ui(const Workload& workload);

}  // namespace warpscope::cli
