#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/colour.hpp"
#include "engine/model/workload.hpp"
#include "engine/warps/warp_replay.hpp"

namespace warpscope::ui {

class Workspace;
struct Screen;

// Says what the colours of a picture mean. It is drawn as the title, `low`, a colour bar, and `high`.
struct Legend {
  std::string title;
  std::string low;                      // the label at the bar's left end
  std::string high;                     // the label at its right end; empty for a swatch of one colour
  std::function<Colour(float)> colour;  // the bar's colour, from 0 at the low end to 1 at the high end
  bool at_top = false;                  // in the upper right corner, for a picture with an axis along its bottom
};

// One frame of a drag with the left mouse button over a pane's picture. A click is a drag that hardly moves.
struct Drag {
  glm::dvec2 point;     // where the mouse is, in the world
  glm::dvec2 moved;     // how far it has moved since the last frame, in the picture's pixels
  bool starts = false;  // the button has just gone down
  bool ends = false;    // the button has just come up
};

// One row of Help > Keys and mouse, such as {"Click", "Plot that pixel's column"}.
struct KeyHelp {
  std::string keys;
  std::string action;
};

// What a workload adds to the window: controls, plots, mouse tools, keys and marks on the pictures. The panes, the
// parameters' controls, comparing and racing are shared, so a workload that adds nothing uses this class as it is.
//
// To add something, derive from this class in the workload's ui/ folder, override only what is needed, and add the
// class to make_workload_ui() in cli/workload_uis.cpp:
//
//   class RippleUi final : public ui::WorkloadUi {
//    public:
//     void draw_setup(ui::Workspace& workspace) override {
//       if (ui::button("Calm", "Use the longest wave"))
//         workspace.engine().post([](Session& session) { session.change({{"wavelength", 100.0}}); });
//     }
//   };
//
// Every function is called on the main thread, and only once a problem is loaded, apart from animating(),
// plots_height() and key_help(). Read the state from Workspace::snapshot(), and change it by posting commands to
// Workspace::engine(). Loading a scene replaces the object with a new one, so a setting that a scene should keep
// belongs in Workspace::view.look.
class WorkloadUi {
 public:
  WorkloadUi() = default;
  WorkloadUi(const WorkloadUi&) = delete;
  WorkloadUi& operator=(const WorkloadUi&) = delete;
  virtual ~WorkloadUi() = default;

  // Called once a frame, before anything is drawn.
  virtual void update(Workspace& /*workspace*/) {}
  // Return true to keep frames, and so calls of update(), coming. Otherwise the window sleeps when there is no input
  // and nothing is running.
  [[nodiscard]] virtual bool animating() const { return false; }
  // The tooltip of a parameter's control. Override it if the text depends on the problem.
  [[nodiscard]] virtual std::string help(const Workspace& /*workspace*/, const Parameter& parameter) const {
    return parameter.help;
  }
  // Draws further rows under the parameters in the Setup panel. It is not called while that panel is hidden.
  virtual void draw_setup(Workspace& /*workspace*/) {}
  // Draws the workload's dialogs. It is called in every frame, so a key can open a dialog while the Setup panel is
  // hidden.
  virtual void draw_dialogs(Workspace& /*workspace*/) {}
  // Fills the panel under the panes, in place of the plot of the readings (see draw_plot_row()). It is called only if
  // plots_height() returns a value, which is that panel's height in font heights, before the user drags it.
  virtual void draw_plots(Workspace& /*workspace*/) {}
  [[nodiscard]] virtual std::optional<float> plots_height() const { return std::nullopt; }

  // Called in each frame of a left-button drag over a picture, except during a race or over a diagram (see
  // Workspace::shows_diagram()). Return true if the drag was used, or false to let it pan the view.
  virtual bool drag(const Drag& /*drag*/, Workspace& /*workspace*/) { return false; }
  // These two read the workload's keys from ImGui. They are called once a frame, unless the user is typing, one of the
  // shell's dialogs is open or a race is on. handle_keys() is for keys that change only this object, and
  // handle_commands() for keys that act on the session or the camera.
  virtual void handle_keys() {}
  virtual void handle_commands(Workspace& /*workspace*/) {}
  // The workload's rows in Help > Keys and mouse.
  [[nodiscard]] virtual std::vector<KeyHelp> key_help() const { return {}; }

  // Draws marks over each pane's picture, such as a selection. `screen` converts from the world to the window.
  virtual void draw_over(const Workspace& /*workspace*/, const Screen& /*screen*/) const {}
  // The caption is drawn over the first pane's upper left corner, and the legends at the last pane's right edge.
  [[nodiscard]] virtual std::string caption(const Workspace& /*workspace*/) const { return {}; }
  [[nodiscard]] virtual std::vector<Legend> legends(const Workspace& /*workspace*/) const { return {}; }

  // The rest is for the Warps view. Where the picture is not the grid of items, that grid is drawn in its place, unless
  // draws_warps() is true. Then item_at() must say which item a click at a point of the world chooses, and warp_place()
  // which part of the world to show.
  [[nodiscard]] virtual bool draws_warps() const { return false; }
  [[nodiscard]] virtual std::optional<Point> item_at(const Workspace& /*workspace*/, glm::dvec2 /*point*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual Region warp_place(const Workspace& /*workspace*/, const WarpReplay& /*replay*/) const {
    return {};
  }
  // Draws marks of the workload's own for a warp that has come to `position` among its steps.
  virtual void draw_warp(const Workspace& /*workspace*/, const Screen& /*screen*/, const WarpReplay& /*replay*/,
                         std::size_t /*position*/) const {}
  // For a one-shot workload, the step that the picture shows, from 0, if that may not be the latest.
  [[nodiscard]] virtual std::optional<std::int64_t> shown_step(const Workspace& /*workspace*/) const {
    return std::nullopt;
  }
};

// A function that makes the WorkloadUi for a workload.
using WorkloadUiMaker = std::unique_ptr<WorkloadUi> (*)(const Workload&);

}  // namespace warpscope::ui
