#include "workloads/stack/io/listing.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <ranges>
#include <set>

#include "core/files/file_name.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// In the order in which copies of one frame are preferred. Tile compression may round floating-point values.
constexpr std::array compressions{".gz", ".bz2", ".fz", ".xz", ".zst", ".z", ".zip", ".lz4", ".7z"};

// Formats of frames that Stack cannot read. Many raw files begin as a TIFF does, but their first page is a preview.
constexpr std::string_view other_frame_formats =
    " .xisf .ser .npz .cr2 .cr3 .crw .nef .nrw .arw .dng .raf .orf .rw2 .pef .srw .czi .nd2 .lif .oib .oir .ims .dm3"
    " .dm4 .mrc .dcm .nii .exr ";
// Formats that it cannot read either, but which are as often a preview as a frame.
constexpr std::string_view preview_formats = " .jpg .jpeg .jp2 .jxl .bmp .gif .webp .heic .avif .pgm .ppm .pnm ";

bool has_extension_in(std::string_view list, const fs::path& path) { return is_listed(list, extension_of(path)); }

bool is_compressed(const fs::path& path) { return std::ranges::count(compressions, extension_of(path)) > 0; }

fs::path uncompressed_name(fs::path path) { return is_compressed(path) ? path.replace_extension() : path; }

// "Light_007.fits.gz" gives "Light_007".
std::string frame_name(const fs::path& path) { return uncompressed_name(path).stem().string(); }

std::string without_digits(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  return name;
}

bool is_readable_format(const fs::path& path) {
  return !has_extension_in(other_frame_formats, path) && format_to_read(path) != nullptr;
}

void require_file_or_folder(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0) {
    throw InputFile{path}.error(
        fmt::format("cannot read it: {}; check the name", std::generic_category().message(errno)));
  }
  if (!fs::is_regular_file(path) && !fs::is_directory(path)) {
    throw InputFile{path}.error("this is not a plain file or a folder; save the frames to one first");
  }
}

// Hidden files are left out, because macOS writes a hidden file with the same extension beside each picture.
Paths files_in(const fs::path& folder) {
  Paths files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    std::error_code broken_link;
    const bool regular = entry.is_regular_file(broken_link);
    if (format_named(entry.path()) != nullptr && (regular || broken_link)) require_file_or_folder(entry.path());
    if (regular) files.push_back(entry.path());
  }
  std::ranges::sort(files, in_natural_order, [](const fs::path& file) { return file.filename().string(); });
  return files;
}

// Refuses those of a folder's `others` that seem to be frames, since a result without them would be wrong. A file that
// has a frame's own name is that frame's original or its preview.
void account_for(const Paths& others, const Paths& frames, const fs::path& folder, Origin& origin) {
  std::set<std::string> names;
  std::set<std::string> patterns;
  for (const fs::path& frame : frames) {
    names.insert(frame_name(frame));
    patterns.insert(without_digits(frame_name(frame)));
  }
  Paths unread;
  Paths previews;
  for (const fs::path& other : others) {
    if (names.contains(frame_name(other))) continue;
    const fs::path inner = uncompressed_name(other);
    const bool preview = has_extension_in(preview_formats, inner);
    if (format_named(inner) != nullptr || has_extension_in(other_frame_formats, inner) ||
        (preview && patterns.contains(without_digits(frame_name(other))))) {
      unread.push_back(other.filename());
    } else if (preview) {
      previews.push_back(other.filename());
    }
  }
  if (!unread.empty()) {
    throw InputFile{folder}.error(fmt::format(
        "cannot read {}; unpack or convert such frames to npy, TIFF, FITS or PNG, or name the files to stack",
        name_some(unread)));
  }
  if (!previews.empty()) {
    origin.warnings.push_back(
        fmt::format("{}: left out {}, whose format cannot be read", folder.string(), name_some(previews)));
  }
}

void add_folder(const fs::path& folder, Origin& origin) {
  Paths frames;
  Paths others;
  for (const fs::path& file : files_in(folder)) (is_readable_format(file) ? frames : others).push_back(file);
  account_for(others, frames, folder, origin);
  if (frames.empty())
    throw InputFile{folder}.error("the folder has no npy, TIFF, FITS or PNG files; give one that has");
  origin.files.insert(origin.files.end(), frames.begin(), frames.end());
}

void drop_compressed_copies(Origin& origin) {
  const auto key_of = [](const fs::path& file) {
    const fs::path whole = fs::absolute(file);
    return fs::weakly_canonical(whole.parent_path()) / uncompressed_name(whole.filename());
  };
  const auto rank_of = [](const fs::path& file) {
    return is_compressed(file) ? std::ranges::find(compressions, extension_of(file)) - compressions.begin() : -1;
  };
  std::map<fs::path, Index> best;
  for (const fs::path& file : origin.files) {
    Index& rank = best.try_emplace(key_of(file), rank_of(file)).first->second;
    rank = std::min(rank, rank_of(file));
  }
  Paths kept;
  Paths copies;
  for (const fs::path& file : origin.files) (rank_of(file) == best.at(key_of(file)) ? kept : copies).push_back(file);
  origin.files = std::move(kept);
  if (!copies.empty()) origin.notes.push_back("left out as compressed copies: " + name_some(copies));
}

}  // namespace

std::vector<fs::path> paths_in(std::string_view names) {
  Paths paths;
  for (const auto line : std::views::split(names, '\n')) paths.emplace_back(line.begin(), line.end());
  return paths;
}

Origin list_inputs(std::string_view names) {
  Origin origin;
  for (const fs::path& path : paths_in(names)) {
    require_file_or_folder(path);
    if (fs::is_directory(path)) {
      add_folder(path, origin);
    } else {
      origin.files.push_back(path);
    }
  }
  if (origin.files.empty()) throw BadInput("the input has no name; give files or a folder");
  if (std::ranges::any_of(origin.files, is_compressed)) drop_compressed_copies(origin);
  for (const fs::path& file : origin.files) {
    if (!is_readable_format(file))
      throw InputFile{file}.error("this is not an npy, TIFF, FITS or PNG file; convert it to one of those");
  }
  return origin;
}

std::string name_some(const std::vector<fs::path>& files) {
  const std::size_t named = files.size() > 5 ? 4 : files.size();
  std::string text;
  for (std::size_t i = 0; i < named; ++i) {
    if (i > 0) text += i + 1 == files.size() ? " and " : ", ";
    text += files[i].string();
  }
  return named == files.size() ? text : fmt::format("{} and {} more", text, files.size() - named);
}

}  // namespace warpscope::stack
