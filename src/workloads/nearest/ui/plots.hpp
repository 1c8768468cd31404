#pragma once

#include "ui/workspace/workspace.hpp"
#include "workloads/nearest/ui/weigher.hpp"

namespace warpscope::nearest {

// Weight against radius and, while an acquisition is played, the largest gap against the samples so far.
void draw_pattern_plots(const ui::Workspace& workspace, const Weighing& weighing, std::int64_t chosen);

}  // namespace warpscope::nearest
