#pragma once

#include "ui/program/program_workspace.hpp"
#include "ui/warps/costed_source.hpp"
#include "ui/widgets/widgets.hpp"

// The parts of the Program tab. Each fills the ImGui window that is open, and is defined in the file of its name.
namespace warpscope::ui {

// What the tab asks of the shell, which has the dialogs.
enum class ProgramAction { none, open, save_as };

// The list of open programs, and the buttons that run and save the chosen one.
ProgramAction draw_program_bar(ProgramWorkspace& workspace);
// The lessons, as items of a menu or a list. Returns the name of the one that was clicked.
std::optional<std::string> draw_lesson_items();

// These two are in code_side.cpp. The second takes `height`, and shows a line of a run.
void draw_code_side(ProgramWorkspace& workspace, bool shows_ptx);
void draw_ptx(ProgramWorkspace& workspace, const OpenProgram::Recorded& recording, const std::string& file, int line,
              float height);

class WarpSide {
 public:
  void draw(ProgramWorkspace& workspace, bool shows_ptx);

 private:
  OpenProgram::Recorded recording_;  // whose texts the source's tokens point into
  CostedSource source_;
};

class RaceSide {
 public:
  void draw(ProgramWorkspace& workspace);

 private:
  enum class Chart { times, roofline, constants };
  struct Axis {
    std::string constant;
    std::string values;  // with commas
  };

  void draw_sweep(ProgramWorkspace& workspace);
  void draw_axis(const OpenProgram& program, std::size_t index);

  Chart chart_ = Chart::times;
  std::array<Axis, 2> axes_;
};

float constants_height(const OpenProgram& program);
void draw_constants_panel(OpenProgram& program);

void draw_launch_panes(ProgramWorkspace& workspace);
// In array_view.cpp: a pane's picture, with its legend, its tooltip and the warp's accesses.
void draw_array_view(ProgramWorkspace& workspace, std::size_t index, ImVec2 size);

void draw_report_panel(ProgramWorkspace& workspace);
void draw_calls_panel(ProgramWorkspace& workspace);

// In launch_panes.cpp: "8×8", "256"
std::string extent_text(const simulator::Extent& extent);

inline Pixel pane_colour(std::size_t pane) { return colours::implementations.at(pane); }

}  // namespace warpscope::ui
