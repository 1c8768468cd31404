#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/widgets/syntax.hpp"
#include "ui/workspace/warp_view.hpp"

namespace warpscope::ui {

// The source of a replayed kernel, with the present line marked and each line's cost in the margin. It follows the warp
// from file to file. A click on a line goes to the warp's next access there.
class CostedSource {
 public:
  // The text of a file. Nothing for a library's.
  using Texts = std::function<std::optional<std::string_view>(const std::string& file)>;

  // It fills the panel but for a height of `below`.
  void draw(WarpView& view, const WarpReplay& replay, const Texts& text_of, float below);

  // The line that it last followed.
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] int line() const { return followed_line_; }

 private:
  std::string text_;  // of the file, which `lines_` points into
  std::vector<std::vector<Token>> lines_;
  std::string file_;
  int followed_line_ = 0;
};

}  // namespace warpscope::ui
