#pragma once

#include <array>
#include <map>

#include "render/display_path.hpp"
#include "ui/panels/source_panel.hpp"
#include "ui/panels/warps_panel.hpp"
#include "ui/race/race_panel.hpp"
#include "ui/shell/tab.hpp"

namespace warpscope::ui {

// The fixed arrangement of the panels under the menu bar, with splitters between them.
class WindowLayout {
 public:
  [[nodiscard]] RacePanel::FileAction draw(Tab& tab, const render::Display& display);

  void show_report(std::shared_ptr<const Report> report, std::string name);
  [[nodiscard]] const RacePanel& race_panel() const { return race_; }
  [[nodiscard]] KernelPanel& kernel_panel() { return source_.kernel_panel(); }
  [[nodiscard]] const Implementation* take_export_request() { return source_.take_export_request(); }
  [[nodiscard]] const Implementation* take_copy_request() { return source_.take_copy_request(); }

 private:
  enum class Side { compare, warps, race, source };

  void show_side(Side side, Workspace& workspace);
  void follow_requests(Tab& tab);
  RacePanel::FileAction draw_side_tabs(Workspace& workspace, EditorState* editor);

  // In font heights.
  float setup_width_ = 15.5F;
  std::array<float, 4> side_widths_{15.5F, 31, 30, 78};
  float editor_width_ = 46;
  struct PlotHeight {
    float asked = 0;  // by the workload, when it was last drawn
    float shown = 0;  // the same, plus any dragging
  };
  std::map<const Workload*, PlotHeight> plot_heights_;
  Side side_ = Side::compare;
  bool wants_race_ = false;
  WarpsPanel warps_;
  RacePanel race_;
  SourcePanel source_;
};

}  // namespace warpscope::ui
