#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>

#include "user_code/compile/build.hpp"

namespace warpscope::ui {

// A text box for CUDA C++, with syntax colours and line numbers. It highlights the lines that have compiler messages.
class CodeEditor {
 public:
  // Returns the new text if it was edited. A new `edition` means that the text was replaced from outside.
  std::optional<std::string> draw(const std::string& text, int edition, std::span<const user_code::Message> messages,
                                  ImVec2 size);
  void go_to(int line) { wanted_line_ = line; }

 private:
  int edition_ = 0;
  int wanted_line_ = 0;
};

}  // namespace warpscope::ui
