#pragma once

#include <map>
#include <string>
#include <vector>

#include "ui/widgets/syntax.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// The source of a replayed kernel, with the present line marked and each line's cost in the margin. It follows the warp
// from file to file. A click on a line goes to the warp's next access there.
class CostedSource {
 public:
  // It fills the panel but for a height of `below`.
  void draw(Workspace& workspace, const WarpReplay& replay, float below);

 private:
  std::map<std::string, std::vector<std::vector<Token>>> files_;
  std::string file_;
  int followed_line_ = 0;
};

}  // namespace warpscope::ui
