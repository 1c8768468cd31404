// Writes TIFF without libtiff, which seeks back into what it has written; an OutputFile cannot seek. An uncompressed
// TIFF needs no seeking: here all the directories come first, and then the pages without gaps, each as one strip.

#include <fmt/format.h>
#include <tiff.h>

#include <algorithm>
#include <cmath>

#include "core/files/output_file.hpp"
#include "core/integers.hpp"
#include "core/text.hpp"
#include "workloads/stack/io/formats.hpp"
#include "workloads/stack/io/tiff_descriptions.hpp"

namespace warpscope::stack {
namespace {

void append(std::string& bytes, Index value, Index length) {
  bytes.append(reinterpret_cast<const char*>(&value), length);
}

struct Entry {
  int tag;
  TIFFDataType type;
  Index count;
  std::string bytes;
};

Entry integers(int tag, TIFFDataType type, Index value, Index repeats = 1) {
  Entry entry{tag, type, repeats};
  const Index long_bytes = type == TIFF_LONG ? 4 : 8;
  for (Index i = 0; i < repeats; ++i) append(entry.bytes, value, type == TIFF_SHORT ? 2 : long_bytes);
  return entry;
}

Entry ascii(int tag, const std::string& text) {
  return {tag, TIFF_ASCII, text.empty() ? 0 : std::ssize(text) + 1, text + '\0'};
}

// The number of pixels in a unit, as a fraction of two 32-bit numbers. It is left out if it cannot be one.
Entry resolution(int tag, double pixel_length) {
  constexpr double largest = 0xffffffff;
  if (pixel_length <= 1 / largest || pixel_length >= largest) return {tag, TIFF_RATIONAL, 0};
  const double scale = std::pow(10, std::floor(std::log10(largest / std::max(pixel_length, 1.0))));
  Entry entry{tag, TIFF_RATIONAL, 1};
  append(entry.bytes, std::llround(scale), 4);
  append(entry.bytes, std::llround(scale * pixel_length), 4);
  return entry;
}

// The axes of the pages. The ranks of a sort are slices, or times if slices were kept apart.
Planes page_axes(const Result& result) {
  Planes pages = result.planes;
  (pages.slices == 1 ? pages.slices : pages.times) *= result.frames.count;
  return pages;
}

// The number, among the result's images, of the one on a page.
Index image_on(Index page, const Result& result) {
  const Index ranks = result.frames.count;
  // The ranks vary fastest in the result, but among the pages these do.
  const Index inner = result.planes.slices * result.planes.channels;
  return (page / inner / ranks * inner + page % inner) * ranks + page / inner % ranks;
}

// The entries that only the first page has. What plain TIFF cannot say goes into ImageJ's form where that can hold it,
// and otherwise into OME's.
std::vector<Entry> first_page_entries(const Result& result, const std::filesystem::path& path) {
  const Frames& frames = result.frames;
  PixelSize size = result.metadata.pixel_size;
  const bool plain_unit = size.unit.empty() || size.unit == "cm" || size.unit == "inch";
  const bool imagej_type =
      frames.type == ElementType::u8() || frames.type == ElementType::f32() || frames.type.bytes == 2;
  const bool imagej_holds =
      result.planes.positions == 1 &&
      (frames.channels == 1 ? imagej_type : frames.channels == 3 && frames.type == ElementType::u8());
  const bool wants_ome = result.metadata.ome || lower_case(path.stem().string()).ends_with(".ome");
  std::string description;
  if (!wants_ome && imagej_holds && (result.planes.count() > 1 || !plain_unit)) {
    description = imagej_description(page_axes(result), result);
  } else if (wants_ome || result.planes.count() > 1 || !plain_unit) {
    description = ome_description(page_axes(result), result);
    const double centimetres = size.unit_micrometres() / 1e4;
    size = centimetres == 0 ? PixelSize{} : PixelSize{size.width * centimetres, size.height * centimetres, "cm"};
  }
  std::vector<Entry> all{ascii(TIFFTAG_IMAGEDESCRIPTION, description), ascii(TIFFTAG_SOFTWARE, result.record())};
  if (size.unit.empty()) return all;
  const int metric_unit = size.unit == "cm" ? RESUNIT_CENTIMETER : RESUNIT_NONE;
  all.insert(all.end(),
             {resolution(TIFFTAG_XRESOLUTION, size.width), resolution(TIFFTAG_YRESOLUTION, size.height),
              integers(TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, size.unit == "inch" ? RESUNIT_INCH : metric_unit)});
  return all;
}

class TiffLayout {
 public:
  // `word` is the length of an offset: 4 bytes, or 8 in a BigTIFF.
  TiffLayout(const Result& result, std::vector<Entry> first_entries, Index word)
      : frames_(result.frames),
        bottom_up_(starts_at_bottom(result.metadata.row_order)),
        first_entries_(std::move(first_entries)),
        word_(word) {
    frames_.count *= result.planes.count();
    // The offsets in a directory depend on its length, but its length does not depend on them. So trial directories,
    // with wrong offsets, give the lengths.
    const std::string first = directory(0);
    const std::string later = directory(1);
    first_directory_bytes_ = std::ssize(first);
    directory_bytes_ = std::ssize(later);
  }

  [[nodiscard]] Index page_start(Index page) const {
    return directory_start(frames_.count) + page * frames_.frame_bytes();
  }

  [[nodiscard]] std::string header() const {
    std::string bytes = word_ == 4 ? std::string("II*\0", 4) : std::string("II+\0\x08\0\0\0", 8);
    append(bytes, directory_start(0), word_);
    return bytes;
  }

  // Lists that do not fit in their entries follow the directory.
  [[nodiscard]] std::string directory(Index page) const {
    const std::vector<Entry> all = entries(page);
    std::string bytes;
    append(bytes, std::ssize(all), word_ == 4 ? 2 : 8);
    const Index lists_start = directory_start(page) + std::ssize(bytes) + std::ssize(all) * (4 + 2 * word_) + word_;
    std::string lists;
    for (const Entry& entry : all) {
      const std::string& values = entry.bytes;
      append(bytes, entry.tag, 2);
      append(bytes, entry.type, 2);
      append(bytes, entry.count, word_);
      if (std::ssize(values) <= word_) {
        bytes += values + std::string(word_ - values.size(), '\0');
      } else {
        append(bytes, lists_start + std::ssize(lists), word_);
        lists += values;
        lists.resize(round_up(std::ssize(lists), 2));
      }
    }
    append(bytes, page + 1 < frames_.count ? directory_start(page + 1) : 0, word_);
    return bytes + lists;
  }

 private:
  [[nodiscard]] Index directory_start(Index page) const {
    return 2 * word_ + (page == 0 ? 0 : first_directory_bytes_ + (page - 1) * directory_bytes_);
  }

  [[nodiscard]] std::vector<Entry> entries(Index page) const {
    const TIFFDataType offset = word_ == 4 ? TIFF_LONG : TIFF_LONG8;
    const bool colour = is_colour(frames_.channels);
    const Index extras = frames_.channels - (colour ? 3 : 1);
    const int integer_format = frames_.type.kind == ElementType::Kind::integer ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    std::vector<Entry> all{integers(TIFFTAG_IMAGEWIDTH, TIFF_LONG, frames_.columns),
                           integers(TIFFTAG_IMAGELENGTH, TIFF_LONG, frames_.rows),
                           integers(TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, Index{8} * frames_.type.bytes, frames_.channels),
                           integers(TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_NONE),
                           integers(TIFFTAG_PHOTOMETRIC, TIFF_SHORT, colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK),
                           integers(TIFFTAG_STRIPOFFSETS, offset, page_start(page)),
                           integers(TIFFTAG_ORIENTATION, TIFF_SHORT, ORIENTATION_BOTLEFT, bottom_up_ ? 1 : 0),
                           integers(TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, frames_.channels),
                           integers(TIFFTAG_ROWSPERSTRIP, TIFF_LONG, frames_.rows),
                           integers(TIFFTAG_STRIPBYTECOUNTS, offset, frames_.frame_bytes()),
                           integers(TIFFTAG_PLANARCONFIG, TIFF_SHORT, PLANARCONFIG_CONTIG),
                           integers(TIFFTAG_EXTRASAMPLES, TIFF_SHORT, EXTRASAMPLE_UNSPECIFIED, extras),
                           integers(TIFFTAG_SAMPLEFORMAT, TIFF_SHORT,
                                    frames_.type.real() ? SAMPLEFORMAT_IEEEFP : integer_format, frames_.channels)};
    if (page == 0) all.insert(all.end(), first_entries_.begin(), first_entries_.end());
    std::erase_if(all, [](const Entry& entry) { return entry.count == 0; });
    std::ranges::sort(all, {}, &Entry::tag);
    return all;
  }

  Frames frames_;
  bool bottom_up_;
  std::vector<Entry> first_entries_;
  Index word_;
  Index first_directory_bytes_ = 0;
  Index directory_bytes_ = 0;
};

}  // namespace

void check_tiff(const Result& result, const std::filesystem::path& path) {
  if (result.frames.count > 1 && result.planes.slices > 1 && result.planes.times > 1) {
    throw BadInput(fmt::format(
        "{}: a TIFF has no axis for ranks beside slices and times; end the name in .npy or .fits", path.string()));
  }
}

void write_tiff(const Result& result, const std::filesystem::path& path) {
  const Index pages = page_axes(result).count();
  const std::vector<Entry> first_entries = first_page_entries(result, path);
  const bool big = TiffLayout(result, first_entries, 4).page_start(pages) >= Index{1} << 32;
  const TiffLayout layout(result, first_entries, big ? 8 : 4);
  OutputFile file(path);
  file.write(layout.header());
  for (Index page = 0; page < pages; ++page) file.write(layout.directory(page));
  const Index values = result.frames.frame_values();
  for (Index page = 0; page < pages; ++page) {
    result.for_each_piece(image_on(page, result) * values, values,
                          [&](std::span<char> piece) { file.write({piece.data(), piece.size()}); });
  }
  file.commit();
}

}  // namespace warpscope::stack
