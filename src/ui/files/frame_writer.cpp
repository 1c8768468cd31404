#include "ui/files/frame_writer.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/host.hpp"
#include "core/text.hpp"

namespace warpscope::ui {
namespace {

void require_png(const std::filesystem::path& path) {
  if (extension_of(path) != ".png") throw BadInput(path.string() + ": a picture is a PNG file; end the name in .png");
}

}  // namespace

std::filesystem::path FrameWriter::numbered(const std::filesystem::path& path, int number) {
  return path.parent_path() / fmt::format("{}-{:05}.png", path.stem().string(), number);
}

void FrameWriter::take_screenshot(const std::filesystem::path& path) {
  require_png(path);
  screenshot_ = path;
}

void FrameWriter::start_clip(const std::filesystem::path& path) {
  require_png(path);
  require_writable(numbered(path, 1));
  clip_ = path;
  frames_ = 0;
}

Notice FrameWriter::stop_clip() {
  return {fmt::format("Recorded {} frames, from {}", format_count(frames_),
                      numbered(std::exchange(clip_, {}), 1).string())};
}

void FrameWriter::take(Image frame, bool new_picture) {
  const auto shared = std::make_shared<const Image>(std::move(frame));
  if (recording() && new_picture) write(shared, numbered(clip_, ++frames_), "");
  if (!screenshot_.empty()) write(shared, screenshot_, "Saved " + screenshot_.string());
  screenshot_.clear();
}

void FrameWriter::write(const std::shared_ptr<const Image>& frame, const std::filesystem::path& path,
                        std::string done) {
  writing_.push_back(std::async(std::launch::async, [frame, path, done = std::move(done)]() -> Notice {
    try {
      write_png(*frame, path);
      return {done};
    } catch (const std::exception& error) {
      return {describe(error), true};
    }
  }));
}

bool FrameWriter::behind() const { return std::ssize(writing_) > host_threads(); }

std::optional<Notice> FrameWriter::poll() {
  while (!writing_.empty() && writing_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    Notice notice = writing_.front().get();
    writing_.pop_front();
    if (notice.error) clip_.clear();
    if (!notice.text.empty()) return notice;
  }
  return std::nullopt;
}

}  // namespace warpscope::ui
