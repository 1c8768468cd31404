#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <thread>

namespace warpscope::ui {

// Notices when a file is saved. It polls the file's time and size, since inotify misses changes by editors that save by
// renaming, in network folders, and on WSL2's drives.
class FileWatch {
 public:
  // `wake` is called, from another thread, at each change. The first poll counts as a change.
  FileWatch(std::filesystem::path path, std::function<void()> wake);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  bool take_change() { return changed_.exchange(false); }

 private:
  std::filesystem::path path_;
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace warpscope::ui
