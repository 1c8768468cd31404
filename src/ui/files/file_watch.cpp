#include "ui/files/file_watch.hpp"

#include <condition_variable>
#include <mutex>

namespace warpscope::ui {

FileWatch::FileWatch(std::filesystem::path path, std::function<void()> wake)
    : path_(std::move(path)), thread_([this, wake = std::move(wake)](const std::stop_token& stop) {
        constexpr std::chrono::milliseconds pause(50);
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        std::pair<std::filesystem::file_time_type, std::uintmax_t> known;
        while (!never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) {
          std::error_code missing;
          const std::pair stamp{std::filesystem::last_write_time(path_, missing),
                                std::filesystem::file_size(path_, missing)};
          // A file that is missing or empty is most likely in the middle of being saved.
          if (missing || stamp.second == 0 || stamp == known) continue;
          known = stamp;
          changed_ = true;
          wake();
        }
      }) {}

}  // namespace warpscope::ui
