#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/view.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {

// The run's own distances or cells, with the samples on top and the largest gap ringed.
void paint_map(const MapRun& run, const View& view, const Canvas& canvas, Context& context);

}  // namespace warpscope::nearest
