#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"
#include "engine/model/run.hpp"
#include "workloads/life/paint/changes.hpp"

namespace warpscope::life {

// Paints the board on the run's side, where the canvas must be. Zoomed out, a pixel shows the density of its cells.
void paint_board(const Run& run, const View& view, const Canvas& canvas, Context& context, const Recall& recall = {});

}  // namespace warpscope::life
