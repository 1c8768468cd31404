#include "workloads/stack/io/formats.hpp"

#include <algorithm>
#include <fstream>

#include "core/files/output_name.hpp"
#include "core/text.hpp"

namespace warpscope::stack {

const std::vector<Format>& formats() {
  using namespace std::string_view_literals;
  static const std::vector<Format> all{
      {{".npy"}, {"\x93NUMPY"}, open_npy, write_npy},
      {{".tif", ".tiff"}, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, open_tiff, write_tiff, check_tiff},
      {{".fits", ".fit", ".fts"}, {"SIMPLE  ="}, open_fits, write_fits},
      {{".png"}, {"\x89PNG"}, open_png, write_png, check_png},
      {{".fits.gz", ".fit.gz", ".fts.gz", ".fits.bz2", ".fit.bz2", ".fts.bz2", ".fz"}, {}, open_fits},
  };
  return all;
}

const Format* format_named(const std::filesystem::path& path) {
  const std::string name = lower_case(path.string());
  for (const Format& format : formats()) {
    if (std::ranges::any_of(format.extensions, [&](const std::string& each) { return name.ends_with(each); }))
      return &format;
  }
  return nullptr;
}

const Format* format_by_signature(const std::filesystem::path& path) {
  std::string start(16, '\xff');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  for (const Format& format : formats()) {
    if (std::ranges::any_of(format.signatures, [&](std::string_view each) { return start.starts_with(each); }))
      return &format;
  }
  return nullptr;
}

const Format* format_to_read(const std::filesystem::path& path) {
  const Format* format = format_by_signature(path);
  return format != nullptr ? format : format_named(path);
}

const Format& format_to_write(const std::filesystem::path& path) {
  require_format(path, {".npy", ".tif", ".tiff", ".fits", ".fit", ".fts", ".png"}, "a stack's result");
  const Format* format = format_named(path);
  return format != nullptr && format->write != nullptr ? *format : formats().front();
}

}  // namespace warpscope::stack
