#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/view.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {

// Paints the distances or cells that this run computed, with the samples on top and a ring round the largest gap.
void paint_map(const MapRun& run, const View& view, const Canvas& canvas, Context& context);

}  // namespace warpscope::nearest
