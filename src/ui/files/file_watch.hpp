#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <thread>

namespace warpscope::ui {

// Notices when a file is saved. It looks rather than waits to be told, since editors that save by renaming, network
// folders and WSL2's drives all defeat inotify.
class FileWatch {
 public:
  // `wake` is called, from another thread, at each change. The first look counts as one.
  FileWatch(std::filesystem::path path, std::function<void()> wake);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  bool take_change() { return changed_.exchange(false); }

 private:
  std::filesystem::path path_;
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace warpscope::ui
