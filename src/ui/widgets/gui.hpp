#pragma once

#include <imgui.h>

#include <map>
#include <string>

#include "render/window.hpp"

namespace warpscope::ui {

struct Rect {
  ImVec2 min;
  ImVec2 max;
};

// Where each named part of the interface was last drawn, so that a test can point the mouse at it.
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
  // Whether this frame had input, or left some for the next.
  [[nodiscard]] bool saw_input() const;

  [[nodiscard]] const Landmarks& landmarks() const { return landmarks_; }

 private:
  render::Window& window_;
  Landmarks landmarks_;
  float scale_ = 0;
};

// Notes the last item's place under this name.
void mark(const std::string& name);

}  // namespace warpscope::ui
