#pragma once

#include "ui/program/program_panels.hpp"
#include "ui/workspace/workload_ui.hpp"

namespace warpscope::ui {

// The tab for whole programs: their code on the left, and on the right the panes above the report and the calls.
class ProgramTab {
 public:
  ProgramTab(gpu::Probe probe, NoticeSink tell) : workspace_(std::move(probe), std::move(tell)) {}

  [[nodiscard]] ProgramWorkspace& workspace() { return workspace_; }
  [[nodiscard]] const ProgramWorkspace& workspace() const { return workspace_; }

  // Fills the window below the cursor.
  ProgramAction draw();
  // For when no text is being typed.
  void handle_keys();
  static std::vector<KeyHelp> key_help();

 private:
  ProgramAction draw_welcome();
  ProgramAction draw_left();
  void draw_status() const;

  ProgramWorkspace workspace_;
  WarpSide warps_;
  RaceSide race_;
  bool shows_ptx_ = false;
  // Shares of the room that there is.
  float left_share_ = 0.45F;
  float lower_share_ = 0.3F;
  float report_share_ = 0.52F;
};

}  // namespace warpscope::ui
