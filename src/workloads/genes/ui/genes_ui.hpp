#pragma once

#include <memory>
#include <optional>

#include "ui/workspace/workload_ui.hpp"
#include "workloads/genes/model/states.hpp"
#include "workloads/genes/runs/sample.hpp"
#include "workloads/genes/ui/graph.hpp"
#include "workloads/genes/ui/plots.hpp"

namespace warpscope::genes {

// Genes' part of the window: the sliders, the axes of the density, and the panel of graph, courses and states.
class GenesUi final : public ui::WorkloadUi {
 public:
  void update(ui::Workspace& workspace) override;
  void draw_setup(ui::Workspace& workspace) override;
  void draw_plots(ui::Workspace& workspace) override;
  [[nodiscard]] std::optional<float> plots_height() const override { return 13.5F; }
  [[nodiscard]] std::vector<ui::KeyHelp> key_help() const override;
  void draw_over(const ui::Workspace& workspace, const ui::Screen& screen) const override;
  [[nodiscard]] std::string caption(const ui::Workspace& workspace) const override;
  [[nodiscard]] std::vector<ui::Legend> legends(const ui::Workspace& workspace) const override;

 private:
  void draw_axes(ui::Workspace& workspace);
  void fit_plane(Values& look);

  // The problem and the sample come from the first pane of the latest snapshot.
  std::shared_ptr<const GenesProblem> problem_;
  std::shared_ptr<const Sample> sample_;
  std::optional<StateFinder> finder_;
  States states_;
  Graph graph_;
  SampleHistory history_;
};

}  // namespace warpscope::genes
