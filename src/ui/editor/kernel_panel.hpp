#pragma once

#include <map>

#include "ui/editor/code_editor.hpp"

namespace warpscope::ui {

class EditorState;

// Draws the editor of a user's kernel. Under the text are the compiler's messages, the result of the check, and what
// the kernel printed.
class KernelPanel {
 public:
  void draw(EditorState& editor);

  // Whether the user has asked for the Save as dialog since the last call.
  bool take_save_as_request() { return std::exchange(save_as_requested_, false); }

 private:
  void draw_buttons(EditorState& editor);
  void draw_open_list(EditorState& editor);

  std::map<const EditorState*, CodeEditor> text_boxes_;
  std::vector<std::filesystem::path> drafts_;
  bool save_as_requested_ = false;
};

}  // namespace warpscope::ui
