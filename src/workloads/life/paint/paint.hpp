#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"
#include "engine/model/run.hpp"
#include "workloads/life/paint/changes.hpp"

namespace warpscope::life {

// Paints the board on the host or the device, wherever the run is; the canvas must be there too. When the view is
// zoomed out, a pixel shows the density of its cells.
void paint_board(const Run& run, const View& view, const Canvas& canvas, Context& context,
                 const ChangeMap& change_map = {});

}  // namespace warpscope::life
