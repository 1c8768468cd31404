#pragma once

#include <optional>

#include "ui/workspace/workload_ui.hpp"
#include "workloads/nearest/parameters.hpp"
#include "workloads/nearest/ui/weight_worker.hpp"

namespace warpscope::nearest {

// Nearest's part of the window: playing the acquisition, choosing and moving a sample, and the plots.
class NearestUi final : public ui::WorkloadUi {
 public:
  void update(ui::Workspace& workspace) override;
  void draw_setup(ui::Workspace& workspace) override;
  void draw_plots(ui::Workspace& workspace) override;
  [[nodiscard]] std::optional<float> plots_height() const override { return 8.5F; }

  bool drag(const ui::Drag& drag, ui::Workspace& workspace) override;
  [[nodiscard]] std::vector<ui::KeyHelp> key_help() const override;

  [[nodiscard]] std::string caption(const ui::Workspace& workspace) const override;
  [[nodiscard]] std::vector<ui::Legend> legends(const ui::Workspace& workspace) const override;
  void draw_warp(const ui::Workspace& workspace, const ui::Screen& screen, const WarpReplay& replay,
                 std::size_t position) const override;

 private:
  // The state of a sample that is being dragged with the left button.
  struct DragState {
    std::int64_t number = 0;
    glm::dvec2 offset;  // from the pointer to the sample, in the grid's pixels
    Moves moves;
    double travel = 0;  // since the button went down, in pixels
    bool unsent = false;
  };

  std::optional<DragState> drag_state_;
  WeightWorker weight_worker_;
};

}  // namespace warpscope::nearest
