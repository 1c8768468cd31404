#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpscope::ui {

// The files that were opened or saved last, newest first, kept in the user's state folder.
class RecentFiles {
 public:
  RecentFiles();

  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  void add(const std::string& path);

 private:
  void read();

  std::filesystem::path list_;  // empty if the user has no home
  std::vector<std::string> paths_;
};

}  // namespace warpscope::ui
