#include "ui/files/frame_writer.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/error.hpp"
#include "core/files/destination.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/files/output_name.hpp"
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

bool FrameWriter::is_frame_of(const std::filesystem::path& clip, const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  const std::optional<std::int64_t> number = parse_integer(stem.substr(stem.rfind('-') + 1));
  return !clip.empty() && number > 0 && same_destination(numbered(clip, static_cast<int>(number.value_or(0))), file);
}

void FrameWriter::check_clip(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  require_png(path);
  require_writable(numbered(path, 1));
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator(path.parent_path() / ".", unlisted)) {
    if (is_frame_of(path, entry.path())) require_not_input(entry.path(), inputs);
  }
}

void FrameWriter::take_screenshot(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  require_png(path);
  require_not_input(path, inputs);
  screenshot_ = path;
}

void FrameWriter::start_clip(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  check_clip(path, inputs);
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
