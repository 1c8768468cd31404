#pragma once

#include "engine/canvas.hpp"
#include "engine/context.hpp"
#include "engine/run.hpp"
#include "engine/view.hpp"

namespace warpscope::genes {

void paint_run(const Run& run, const View& view, const Canvas& canvas, Context& context);

}  // namespace warpscope::genes
