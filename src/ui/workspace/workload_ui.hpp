#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/colour.hpp"
#include "engine/model/workload.hpp"

namespace warpscope::ui {

class Workspace;
struct Screen;

// What the colours of a picture mean.
struct Legend {
  std::string title;
  std::string low;
  std::string high;                     // empty for a swatch of one colour
  std::function<Colour(float)> colour;  // from 0 at the low end to 1 at the high end
};

// The left button, held down over a pane.
struct Drag {
  glm::dvec2 point;  // in the field
  glm::dvec2 moved;  // since the last frame, in pixels
  bool starts = false;
  bool ends = false;  // the button has just come up
};

struct KeyHelp {
  std::string keys;
  std::string action;
};

// What a workload adds to the window. It may add nothing, and then uses this class as it is.
class WorkloadUi {
 public:
  WorkloadUi() = default;
  WorkloadUi(const WorkloadUi&) = delete;
  WorkloadUi& operator=(const WorkloadUi&) = delete;
  virtual ~WorkloadUi() = default;

  // Once a frame, before anything is drawn.
  virtual void update(Workspace& /*workspace*/) {}
  // Whether update() must go on being called though nothing else is happening.
  [[nodiscard]] virtual bool animating() const { return false; }
  // The tooltip of a parameter's control.
  [[nodiscard]] virtual std::string help(const Workspace& /*workspace*/, const Parameter& parameter) const {
    return parameter.help;
  }
  // Rows under the parameters in the Setup panel.
  virtual void draw_setup(Workspace& /*workspace*/) {}
  // What its keys open. The Setup panel may be hidden then.
  virtual void draw_dialogs(Workspace& /*workspace*/) {}
  // Its own panel under the panes, in place of the readings' plot, and that panel's height in font heights.
  virtual void draw_plots(Workspace& /*workspace*/) {}
  [[nodiscard]] virtual std::optional<float> plots_height() const { return std::nullopt; }

  // Returns false to let the drag pan the view.
  virtual bool drag(const Drag& /*drag*/, Workspace& /*workspace*/) { return false; }
  virtual void handle_keys() {}
  // For keys that act on the session or the camera.
  virtual void handle_commands(Workspace& /*workspace*/) {}
  [[nodiscard]] virtual std::vector<KeyHelp> key_help() const { return {}; }

  // Marks on each pane's picture, such as a selection.
  virtual void draw_over(const Workspace& /*workspace*/, const Screen& /*screen*/) const {}
  // These go over the pictures: the caption on the first pane, and the legends on the last.
  [[nodiscard]] virtual std::string caption(const Workspace& /*workspace*/) const { return {}; }
  [[nodiscard]] virtual std::vector<Legend> legends(const Workspace& /*workspace*/) const { return {}; }
};

// Makes the part of the window that goes with a workload.
using WorkloadUiMaker = std::unique_ptr<WorkloadUi> (*)(const Workload&);

}  // namespace warpscope::ui
