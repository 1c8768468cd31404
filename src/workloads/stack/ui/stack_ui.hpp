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
  [[nodiscard]] std::optional<float> plots_height() const override { return 10.4F; }
  bool drag(const ui::Drag& drag, ui::Workspace& workspace) override;
  void handle_keys() override;
  [[nodiscard]] std::vector<ui::KeyHelp> key_help() const override;
  [[nodiscard]] std::string caption(const ui::Workspace& workspace) const override;
  [[nodiscard]] std::vector<ui::Legend> legends(const ui::Workspace& workspace) const override;

 private:
  void choose_first_pixel(ui::Workspace& workspace);
  void turn_frames(ui::Workspace& workspace);
  void time_again(ui::Workspace& workspace);

  Histogram histogram_;
  std::weak_ptr<const Cube> cube_;
  Point suggested_{-1, -1};  // the pixel that was chosen for the user
  bool playing_ = false;
  Stopwatch frame_age_;
  int frames_asked_ = 0;  // by keys
  std::string timed_;     // the panes and the settings that `timings_left_` counts for
  std::shared_ptr<std::atomic<int>> timings_left_;
  Stopwatch timing_age_;
  bool holds_split_ = false;
  double travel_ = 0;  // of this drag, in pixels
};

}  // namespace warpscope::stack
