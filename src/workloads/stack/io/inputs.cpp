#include "workloads/stack/io/inputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ranges>

#include "core/files/file_name.hpp"
#include "core/host.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

namespace fs = std::filesystem;

void require_readable(const fs::path& path) {
  if (access(path.c_str(), R_OK) == 0) return;
  throw InputFile{path}.error(
      fmt::format("cannot read it: {}; check the name", std::generic_category().message(errno)));
}

// Hidden files are left out, because macOS writes a hidden file with the same extension beside each picture.
std::vector<fs::path> images_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code broken_link;
    if (entry.path().filename().string().starts_with('.') || !entry.is_regular_file(broken_link)) continue;
    if (format_to_read(entry.path()) != nullptr) files.push_back(entry.path());
  }
  if (files.empty()) throw InputFile{folder}.error("the folder has no npy, TIFF, FITS or PNG files; give one that has");
  std::ranges::sort(files, in_natural_order, [](const fs::path& file) { return file.filename().string(); });
  return files;
}

std::vector<fs::path> files_named(std::string_view names) {
  std::vector<fs::path> files;
  for (const auto line : std::views::split(names, '\n')) {
    const fs::path path(line.begin(), line.end());
    require_readable(path);
    if (fs::is_directory(path)) {
      std::ranges::move(images_in(path), std::back_inserter(files));
    } else if (fs::is_regular_file(path)) {
      files.push_back(path);
    } else {
      throw InputFile{path}.error("this is not a plain file or a folder; save the frames to one first");
    }
  }
  if (files.empty()) throw BadInput("the input has no name; give files or a folder");
  return files;
}

void read(const InputFile& input) {
  input.check_stop();
  require_readable(input.path);
  const Format* format = format_to_read(input.path);
  if (format == nullptr) throw input.error("this is not an npy, TIFF, FITS or PNG file; convert it to one of those");
  format->read(input);
}

// Finds out what a file holds, without reading its values.
Frames survey(const fs::path& path, const std::stop_token& stop) {
  Frames found;
  read({path, stop, [&](const Frames& frames) -> std::byte* {
          found = frames;
          return nullptr;
        }});
  return found;
}

}  // namespace

// The headers are read first, so that the values can go straight to their places in one array.
Cube read_inputs(std::string_view names, const std::stop_token& stop) {
  const std::vector<fs::path> files = files_named(names);
  const Frames first = survey(files.front(), stop);
  std::vector<Index> starts{0, first.count};
  for (const fs::path& file : files | std::views::drop(1)) {
    const Frames frames = survey(file, stop);
    if (!frames.alike(first)) {
      throw InputFile{file}.error(
          fmt::format("its frames are {}, but those of {} are {}; give frames of one size and type", frames.describe(),
                      files.front().string(), first.describe()));
    }
    starts.push_back(starts.back() + frames.count);
  }

  Shape shape{starts.back(), first.rows, first.columns};
  if (first.channels > 1) shape.push_back(first.channels);
  Cube cube(first.type, shape);
  if (!first.warning.empty()) cube.warnings.push_back(files.front().string() + ": " + first.warning);

  // Each reader allocates its own buffers, so only a few run at once, to limit the memory used.
  constexpr Index most_readers = 4;
  const Index readers = std::min(most_readers, std::ssize(files));
  parallel_ranges(readers, 1, [&](Index begin, Index end) {
    for (Index i = begin * std::ssize(files) / readers; i < end * std::ssize(files) / readers; ++i) {
      const auto destination = [&](const Frames& frames) {
        if (!frames.alike(first) || frames.count != starts[i + 1] - starts[i]) {
          throw InputFile{files[i]}.error("the file changed while it was read; try again");
        }
        return cube.values.data() + starts[i] * first.frame_bytes();
      };
      read({files[i], stop, destination});
    }
  });
  return cube;
}

}  // namespace warpscope::stack
