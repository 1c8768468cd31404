#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"
#include "engine/model/run.hpp"

namespace warpscope::genes {

void paint_run(const Run& run, const View& view, const Canvas& canvas, Context& context);

}  // namespace warpscope::genes
