#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <optional>
#include <span>

#include "core/files/image.hpp"
#include "engine/session/engine.hpp"

namespace warpscope::ui {

// Saves the window's frames as PNG files in the background: one screenshot, or a clip of numbered ones.
class FrameWriter {
 public:
  // clip.png becomes clip-00001.png
  static std::filesystem::path numbered(const std::filesystem::path& path, int number);
  // Whether recording a clip under that name could write to `file`.
  static bool is_frame_of(const std::filesystem::path& clip, const std::filesystem::path& file);
  // Throws if a clip cannot be recorded under this name, or if one of its frames would overwrite an input.
  static void check_clip(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);

  // These two throw if the name does not end in .png. start_clip() also throws if the place cannot be written.
  void take_screenshot(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});
  void start_clip(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});
  // Returns what to tell the user.
  Notice stop_clip();
  [[nodiscard]] bool recording() const { return !clip_.empty(); }
  [[nodiscard]] int frames_recorded() const { return frames_; }

  // A clip takes only the frames that have a new picture.
  [[nodiscard]] bool wants_frame(bool new_picture) const {
    return !screenshot_.empty() || (recording() && new_picture);
  }
  void take(Image frame, bool new_picture);
  // Whether too many frames are waiting to be written. The panes should then wait, so that a clip misses no step.
  [[nodiscard]] bool behind() const;
  [[nodiscard]] bool writing() const { return !writing_.empty(); }
  [[nodiscard]] bool busy() const { return writing() || !screenshot_.empty(); }

  // Returns the notice of a write that has ended, if there is one. A failed write stops the clip.
  std::optional<Notice> poll();

 private:
  void write(const std::shared_ptr<const Image>& frame, const std::filesystem::path& path, std::string done);

  std::filesystem::path screenshot_;
  std::filesystem::path clip_;
  int frames_ = 0;
  std::deque<std::future<Notice>> writing_;
};

}  // namespace warpscope::ui
