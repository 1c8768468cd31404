#pragma once

#include "core/files/embedded.hpp"
#include "engine/data/canvas.hpp"

namespace warpscope::render {

// Draws a canvas's lines into the texture that holds its pixels.
class LineDrawer {
 public:
  LineDrawer();
  LineDrawer(const LineDrawer&) = delete;
  LineDrawer& operator=(const LineDrawer&) = delete;
  ~LineDrawer();

  // `buffer` is the OpenGL buffer that holds the canvas's memory, from which the lines are read as vertices. `picture`
  // is the texture to draw into, and `depths` is the texture that says where a line is hidden.
  void draw(const Canvas& canvas, unsigned buffer, unsigned picture, unsigned depths) const;

 private:
  unsigned program_ = 0;
  unsigned vertex_array_ = 0;
  unsigned framebuffer_ = 0;
};

// The files of the folder shaders/, which are built into the program.
EmbeddedFiles embedded_shaders();

}  // namespace warpscope::render
