#include "ui/files/recent_files.hpp"

#include <fstream>

#include "core/error.hpp"
#include "core/files/output_file.hpp"
#include "ui/files/state_folder.hpp"

namespace warpscope::ui {
namespace {

constexpr std::size_t most_kept = 12;

}  // namespace

RecentFiles::RecentFiles() {
  if (const std::filesystem::path folder = state_folder(); !folder.empty()) list_ = folder / "warpscope/recent-files";
  read();
}

void RecentFiles::read() {
  std::ifstream file(list_);
  if (file) paths_.clear();
  for (std::string line; paths_.size() < most_kept && std::getline(file, line);) paths_.push_back(line);
}

void RecentFiles::add(const std::string& path) {
  if (path.find('\n') != std::string::npos) return;
  read();  // another window may have added to it
  const std::string whole = std::filesystem::absolute(path).lexically_normal().string();
  std::erase(paths_, whole);
  paths_.insert(paths_.begin(), whole);
  if (paths_.size() > most_kept) paths_.pop_back();
  if (list_.empty()) return;
  try {
    std::error_code reported_below;
    std::filesystem::create_directories(list_.parent_path(), reported_below);
    OutputFile file(list_);
    for (const std::string& each : paths_) file.write(each + '\n');
    file.commit();
  } catch (const MachineError& error) {
    tell_user("the list of recent files is not kept: " + describe(error));
    list_.clear();
  }
}

}  // namespace warpscope::ui
