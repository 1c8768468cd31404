#pragma once

#include <atomic>

#include "core/stopwatch.hpp"
#include "ui/workspace/workload_ui.hpp"
#include "workloads/stack/ui/plots.hpp"

namespace warpscope::stack {

// The stack's part of the window: playing the frames, the split between input and result, and choosing a pixel.
class StackUi final : public ui::WorkloadUi {
 public:
  void update(ui::Workspace& workspace) override;
  [[nodiscard]] bool animating() const override { return playing_; }
  void draw_plots(ui::Workspace& workspace) override;
  [[nodiscard]] std::optional<float> plots_height() const override { return has_layers_ ? 12.3F : 10.4F; }
  bool drag(const ui::Drag& drag, ui::Workspace& workspace) override;
  void handle_keys() override;
  [[nodiscard]] std::vector<ui::KeyHelp> key_help() const override;
  [[nodiscard]] std::string caption(const ui::Workspace& workspace) const override;
  [[nodiscard]] std::vector<ui::Legend> legends(const ui::Workspace& workspace) const override;

 private:
  void choose_first_pixel(ui::Workspace& workspace);
  void advance_frames(ui::Workspace& workspace);
  void time_again(ui::Workspace& workspace);

  Histogram histogram_;
  std::weak_ptr<const Cube> cube_;
  Point suggested_{-1, -1};  // the pixel that choose_first_pixel() last chose
  bool has_layers_ = false;  // so the controls have one more row
  bool playing_ = false;
  Stopwatch frame_age_;
  int frames_asked_ = 0;  // how many frames the keys have asked to move by since the last update
  std::string timed_;     // describes the settings and the panes that `timings_left_` applies to
  std::shared_ptr<std::atomic<int>> timings_left_;
  Stopwatch timing_age_;
  bool holds_split_ = false;
  double travel_ = 0;  // how far the present drag has moved, in pixels
};

}  // namespace warpscope::stack
