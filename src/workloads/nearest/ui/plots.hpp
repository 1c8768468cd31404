#pragma once

#include "ui/workspace/workspace.hpp"
#include "workloads/nearest/ui/weight_worker.hpp"

namespace warpscope::nearest {

// Plots weight against radius. While an acquisition is played, it also plots the largest gap against the number of
// samples so far.
void draw_pattern_plots(const ui::Workspace& workspace, const WeightResult& result, std::int64_t chosen);

}  // namespace warpscope::nearest
