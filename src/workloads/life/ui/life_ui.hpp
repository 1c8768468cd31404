#pragma once

#include <memory>
#include <optional>

#include "ui/workspace/workload_ui.hpp"
#include "workloads/life/io/credits.hpp"
#include "workloads/life/io/library.hpp"
#include "workloads/life/ui/rule_editor.hpp"
#include "workloads/life/ui/tools.hpp"

namespace warpscope::life {

// Life's part of the window: the library, the pattern's credits, the editors and the legend.
class LifeUi final : public ui::WorkloadUi {
 public:
  void update(ui::Workspace& workspace) override;
  void draw_setup(ui::Workspace& workspace) override;
  void draw_dialogs(ui::Workspace& workspace) override;
  bool drag(const ui::Drag& drag, ui::Workspace& workspace) override;
  void handle_commands(ui::Workspace& workspace) override;
  void draw_over(const ui::Workspace& workspace, const ui::Screen& screen) const override;
  [[nodiscard]] std::string caption(const ui::Workspace& workspace) const override;
  [[nodiscard]] std::vector<ui::KeyHelp> key_help() const override;
  [[nodiscard]] std::vector<ui::Legend> legends(const ui::Workspace& workspace) const override;

 private:
  void draw_library(ui::Workspace& workspace);
  void draw_popups(ui::Workspace& workspace);
  void read_credits(const std::shared_ptr<const Pattern>& pattern);
  [[nodiscard]] bool has_credits() const;
  void draw_comments() const;
  void draw_credits() const;

  std::vector<LibraryEntry> library_ = library();
  std::weak_ptr<const Pattern> credited_;  // the pattern that the next two members were made from
  Credits credits_;
  std::string comments_;
  bool asks_for_comments_ = false;
  Tools tools_;
  std::optional<RuleEditor> rule_editor_;  // made when it is first opened
  std::optional<bool> watching_;           // whether the session was last told to use ChangeWatchers
};

}  // namespace warpscope::life
