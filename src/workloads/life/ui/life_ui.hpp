#pragma once

#include <memory>
#include <optional>

#include "ui/workload_ui.hpp"
#include "workloads/life/credits.hpp"
#include "workloads/life/library.hpp"

namespace warpscope::life {

// Life's part of the window: the library, the pattern's credits, the pencil and the legend.
class LifeUi final : public ui::WorkloadUi {
 public:
  void draw_setup(ui::Workspace& workspace) override;
  bool drag(const ui::Drag& drag, ui::Workspace& workspace) override;
  void handle_keys() override;
  [[nodiscard]] std::vector<ui::KeyHelp> key_help() const override;
  [[nodiscard]] std::vector<ui::Legend> legends(const ui::Workspace& workspace) const override;

 private:
  void draw_library(ui::Workspace& workspace);
  void draw_credits(const std::shared_ptr<const Pattern>& pattern);

  std::vector<LibraryEntry> library_ = library();
  std::weak_ptr<const Pattern> credited_;  // what the next two were made from
  Credits credits_;
  std::string comments_;
  bool drawing_ = true;
  Point last_cell_;
  // Whether this stroke brings cells to life. The engine's thread decides, because only it can look at the board.
  std::shared_ptr<std::optional<bool>> ink_;
};

}  // namespace warpscope::life
