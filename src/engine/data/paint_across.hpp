#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "gpu/buffer.hpp"

namespace warpscope {

// Fills `canvas` by a painter that works only at `home`, the host or the device. If the canvas is in the other memory,
// the painter gets a temporary one, which is then copied over. The picture is complete on return.
template <class Painter>
void paint_across(Where home, const Canvas& canvas, Context& context, const Painter& paint) {
  if (canvas.where == home) {
    paint(canvas);
    context.finish(home);
    return;
  }
  // A picture is smaller than what it shows, so it is the picture that is copied.
  Canvas at_home = canvas;
  at_home.where = home;
  BorrowedScratch scratch(context);
  at_home.memory = scratch->reserve(home, canvas.bytes());
  paint(at_home);
  gpu::copy(canvas.memory, at_home.memory, canvas.bytes(), context.stream());
  context.finish(Where::device);
}

}  // namespace warpscope
