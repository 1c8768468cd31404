#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "workloads/rays/paint/look.hpp"

// The shot's pointers are on the canvas's side.
namespace warpscope::rays {

// Casts the target's colour and depth through its own tree, so that a huge mesh costs hardly more than a small one.
void paint_target(const Shot& shot, const Look& look, const Canvas& canvas, Context& context);

// Traces the sample of rays, and writes their paths as the canvas's lines.
void paint_rays(const Shot& shot, const Look& look, const Canvas& canvas, const Context& context);

}  // namespace warpscope::rays
