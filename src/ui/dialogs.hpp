#pragma once

#include <optional>
#include <string>

#include "ui/workspace.hpp"

namespace warpscope::ui {

// The window's modal dialogs. One is open at a time.
class Dialogs {
 public:
  enum class Kind { keys, open, save };

  void show(Kind kind);
  [[nodiscard]] bool showing() const { return kind_.has_value(); }

  // Returns the path of a file that the user chose to open.
  std::optional<std::string> draw(Workspace& workspace);

 private:
  [[nodiscard]] bool ask_for_path(const char* prompt, const char* verb);
  void save(Workspace& workspace);

  std::optional<Kind> kind_;
  std::string path_;
  std::optional<std::string> about_to_replace_;
};

}  // namespace warpscope::ui
