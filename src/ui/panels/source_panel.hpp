#pragma once

#include <array>
#include <map>
#include <utility>

#include "ui/editor/kernel_panel.hpp"
#include "ui/widgets/syntax.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// The Source tab. It shows either the editor of a user's kernel, or the code of two implementations side by side. The
// two columns follow the baseline and the chosen pane until the user picks other implementations.
class SourcePanel {
 public:
  // `editor` is null if the workload takes no kernel of the user's.
  void draw(const Workspace& workspace, EditorState* editor);
  [[nodiscard]] KernelPanel& kernel_panel() { return kernel_; }
  // The implementation whose Export button was clicked since the last call, or null.
  [[nodiscard]] const Implementation* take_export_request() { return std::exchange(exported_, nullptr); }
  // Likewise the one of which a copy is wanted in the Program tab.
  [[nodiscard]] const Implementation* take_copy_request() { return std::exchange(copied_, nullptr); }

 private:
  struct Column {
    const Implementation* of_pane = nullptr;
    const Implementation* shown = nullptr;
    std::string file;
  };

  void draw_column(const Workspace& workspace, std::size_t side, std::size_t pane, EditorState* editor);
  void draw_copy_button(const Workload& workload, const Implementation& shown, bool is_teaching_file,
                        EditorState& editor);
  void draw_code(const EmbeddedFiles& files, const std::string& path);

  std::array<Column, 2> columns_;
  std::map<std::string, std::vector<std::vector<Token>>> files_;
  KernelPanel kernel_;
  const Implementation* exported_ = nullptr;
  const Implementation* copied_ = nullptr;
};

}  // namespace warpscope::ui
