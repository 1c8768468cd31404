#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/view.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {

void paint_stack(const StackRun& run, const View& view, const Canvas& canvas, Context& context);

}  // namespace warpscope::stack
