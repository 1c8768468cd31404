#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "user_code/compile/build.hpp"

namespace warpscope::ui {

// A text box for CUDA C++, with syntax colours, line numbers, automatic indents, and a bar to find text with Ctrl+F. It
// highlights the lines that have messages.
class CodeEditor {
 public:
  // Returns the new text if it was edited. A new `edition` means that the text was replaced from outside.
  std::optional<std::string> draw(const std::string& text, int edition, std::span<const user_code::Message> messages,
                                  ImVec2 size);
  void go_to(int line) { wanted_line_ = line; }
  [[nodiscard]] int cursor_line() const { return cursor_line_; }

 private:
  static int on_text_box(ImGuiInputTextCallbackData* box);
  void draw_find_bar(const std::string& text);

  int edition_ = 0;
  int wanted_line_ = 0;
  int cursor_line_ = 1;
  std::size_t cursor_ = 0;
  char typed_ = 0;  // the brace or the line break of this frame

  bool is_finding_ = false;
  std::string sought_;
  std::vector<std::size_t> matches_;
  std::size_t match_ = 0;  // the present one
  bool scrolls_to_match_ = false;
  std::optional<std::size_t> wanted_offset_;
};

}  // namespace warpscope::ui
