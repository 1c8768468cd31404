#pragma once

#include <imgui.h>

#include <map>
#include <string>

#include "render/window.hpp"

namespace warpscope::ui {

// A rectangle in window coordinates, by its upper left and lower right corners.
struct Rect {
  ImVec2 min;
  ImVec2 max;
};

// A landmark is a name for a part of the interface, such as a button. This map says where each was last drawn, so that
// a test can point the mouse at it.
using Landmarks = std::map<std::string, Rect, std::less<>>;

// Owns the contexts of ImGui and ImPlot on a window.
class Gui {
 public:
  explicit Gui(render::Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  void begin_frame();
  void end_frame();
  // Whether this frame handled any input, or left some queued for the next frame.
  [[nodiscard]] bool saw_input() const;

  [[nodiscard]] const Landmarks& landmarks() const { return landmarks_; }

  int text_size = 100;  // in percent. The whole layout follows it

 private:
  render::Window& window_;
  Landmarks landmarks_;
  float scale_ = 0;
};

// Records the rectangle of the last ImGui item as the landmark `name`. explain() does this too, and adds a tooltip.
void mark(const std::string& name);

// Fills a large rectangle with an opaque colour. With no GPU, ImGui's own way would take most of a frame's time, since
// it samples a texture and blends at every pixel.
void fill_quickly(ImDrawList& draw, ImVec2 min, ImVec2 max, Pixel colour, float rounding = 0);

}  // namespace warpscope::ui
