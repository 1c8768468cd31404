#pragma once

#include <map>

#include "ui/editor/code_editor.hpp"

namespace warpscope::ui {

class EditorState;

// The editor of a tab's own kernel, with what the compiler, the check and the kernel have to say under it.
class KernelPanel {
 public:
  void draw(EditorState& editor);

  // Whether the user has asked for a file to save it in, since the last call.
  bool take_wish_to_save_as() { return std::exchange(wants_file_, false); }

 private:
  void draw_buttons(EditorState& editor);
  void draw_open_list(EditorState& editor);

  std::map<const EditorState*, CodeEditor> text_boxes_;
  std::vector<std::filesystem::path> drafts_;
  bool wants_file_ = false;
};

}  // namespace warpscope::ui
