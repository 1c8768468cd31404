#include "workloads/stack/io/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/text.hpp"

namespace warpscope::stack {
namespace {

const Format* format_named(const std::filesystem::path& path) {
  const std::string name = lower_case(path.string());
  for (const Format& format : formats()) {
    if (std::ranges::any_of(format.extensions, [&](const std::string& each) { return name.ends_with(each); }))
      return &format;
  }
  return nullptr;
}

}  // namespace

std::string Frames::describe() const {
  return fmt::format("{}×{} {}{}", columns, rows, name_of(type),
                     channels == 1 ? "" : fmt::format(" with {} channels", channels));
}

BadInput InputFile::error(std::string_view cause) const {
  return BadInput{fmt::format("{}: {}", path.string(), cause)};
}

BadInput InputFile::cut_off(std::string_view detail) const {
  return error(fmt::format("the file is cut off or damaged ({}); copy or save it again", detail));
}

void InputFile::check_stop() const {
  if (stop.stop_requested()) throw error("reading was cancelled");
}

Frames InputFile::frames_of(ElementType type, const Shape& shape) const {
  const auto refusal = [&](std::string_view advice) {
    return error(fmt::format("the array's shape is ({}); {}", to_text(shape), advice));
  };
  if (shape.size() < 2 || shape.size() > 4 || (shape.size() == 4 && shape[3] > most_channels)) {
    throw refusal(
        fmt::format("give rows×columns, frames×rows×columns, or those with up to {} channels last", most_channels));
  }
  double bytes = type.bytes;
  for (const Index length : shape) bytes *= static_cast<double>(length);
  if (bytes <= 0) throw refusal("give one that is not empty");
  if (bytes > 0x1p46 || std::ranges::max(shape) > longest_axis) throw refusal("that is too large for a stack");
  if (shape.size() == 2) return {type, 1, shape[0], shape[1]};
  return {type, shape[0], shape[1], shape[2], shape.size() == 4 ? shape[3] : 1};
}

Frames Result::frames() const {
  const std::size_t axes = shape.size() - (channels > 1 ? 1 : 0);
  return {type, axes == 3 ? shape[0] : 1, shape[axes - 2], shape[axes - 1], channels};
}

void Result::for_each_piece(const std::function<void(std::span<char>)>& take) const {
  constexpr Index piece_values = 1 << 20;
  const Index count = count_of(shape);
  std::vector<char> piece;
  for (Index first = 0; first < count; first += piece_values) {
    const Index values = std::min(piece_values, count - first);
    piece.resize(values * type.bytes);
    fetch(first, values, piece.data());
    take(piece);
  }
}

const std::vector<Format>& formats() {
  using namespace std::string_view_literals;
  static const std::vector<Format> all{
      {{".npy"}, {"\x93NUMPY"}, read_npy, write_npy},
      {{".tif", ".tiff"}, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, read_tiff, write_tiff},
      {{".fits", ".fit", ".fts"}, {"SIMPLE  ="}, read_fits, write_fits},
      {{".png"}, {"\x89PNG"}, read_png, write_png},
      {{".fits.gz", ".fit.gz", ".fts.gz", ".fits.fz"}, {}, read_fits},
  };
  return all;
}

const Format* format_to_read(const std::filesystem::path& path) {
  std::string start(16, '\xff');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  for (const Format& format : formats()) {
    if (std::ranges::any_of(format.signatures, [&](std::string_view each) { return start.starts_with(each); }))
      return &format;
  }
  return format_named(path);
}

const Format& format_to_write(const std::filesystem::path& path) {
  const Format* format = format_named(path);
  if (format != nullptr && format->write != nullptr) return *format;
  throw BadInput(path.string() + ": stack writes npy, TIFF, FITS or PNG; end the name in .npy, .tif, .fits or .png");
}

}  // namespace warpscope::stack
