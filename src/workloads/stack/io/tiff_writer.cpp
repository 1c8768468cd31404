// Writes TIFF without libtiff, which seeks back into what it has written; an OutputFile cannot seek. An uncompressed
// TIFF needs no seeking: here all the directories come first, and then the pages without gaps, each as one strip.

#include <tiff.h>

#include "core/files/output_file.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

struct Entry {
  int tag;
  TIFFDataType type;
  Index value;
  Index repeats = 1;
};

void append(std::string& bytes, Index value, Index length) {
  bytes.append(reinterpret_cast<const char*>(&value), length);
}

class TiffLayout {
 public:
  // `word` is the length of an offset: 4 bytes, or 8 in a BigTIFF.
  TiffLayout(Frames frames, Index word) : frames_(std::move(frames)), word_(word) {
    // The offsets in a directory depend on its length, but its length does not depend on them. So a trial directory,
    // with wrong offsets, gives the length.
    const std::string trial = directory(0);
    directory_bytes_ = std::ssize(trial);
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
      std::string values;
      const Index long_bytes = entry.type == TIFF_LONG ? 4 : 8;
      for (Index i = 0; i < entry.repeats; ++i) append(values, entry.value, entry.type == TIFF_SHORT ? 2 : long_bytes);
      append(bytes, entry.tag, 2);
      append(bytes, entry.type, 2);
      append(bytes, entry.repeats, word_);
      if (std::ssize(values) <= word_) {
        bytes += values + std::string(word_ - values.size(), '\0');
      } else {
        append(bytes, lists_start + std::ssize(lists), word_);
        lists += values;
      }
    }
    append(bytes, page + 1 < frames_.count ? directory_start(page + 1) : 0, word_);
    return bytes + lists;
  }

 private:
  [[nodiscard]] Index directory_start(Index page) const { return 2 * word_ + page * directory_bytes_; }

  [[nodiscard]] std::vector<Entry> entries(Index page) const {
    const TIFFDataType offset = word_ == 4 ? TIFF_LONG : TIFF_LONG8;
    const bool colour = frames_.channels == 3 || frames_.channels == 4;
    const Index extras = frames_.channels - (colour ? 3 : 1);
    const int integer_format = frames_.type.kind == ElementType::Kind::integer ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    std::vector<Entry> all{{TIFFTAG_IMAGEWIDTH, TIFF_LONG, frames_.columns},
                           {TIFFTAG_IMAGELENGTH, TIFF_LONG, frames_.rows},
                           {TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, Index{8} * frames_.type.bytes, frames_.channels},
                           {TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_NONE},
                           {TIFFTAG_PHOTOMETRIC, TIFF_SHORT, colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
                           {TIFFTAG_STRIPOFFSETS, offset, page_start(page)},
                           {TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, frames_.channels},
                           {TIFFTAG_ROWSPERSTRIP, TIFF_LONG, frames_.rows},
                           {TIFFTAG_STRIPBYTECOUNTS, offset, frames_.frame_bytes()},
                           {TIFFTAG_PLANARCONFIG, TIFF_SHORT, PLANARCONFIG_CONTIG},
                           {TIFFTAG_EXTRASAMPLES, TIFF_SHORT, EXTRASAMPLE_UNSPECIFIED, extras},
                           {TIFFTAG_SAMPLEFORMAT, TIFF_SHORT,
                            frames_.type.real() ? SAMPLEFORMAT_IEEEFP : integer_format, frames_.channels}};
    std::erase_if(all, [](const Entry& entry) { return entry.repeats == 0; });
    return all;
  }

  Frames frames_;
  Index word_;
  Index directory_bytes_ = 0;
};

}  // namespace

void write_tiff(const Result& result, const std::filesystem::path& path) {
  const Frames frames = result.frames();
  const bool big = TiffLayout(frames, 4).page_start(frames.count) >= Index{1} << 32;
  const TiffLayout layout(frames, big ? 8 : 4);
  OutputFile file(path);
  file.write(layout.header());
  for (Index page = 0; page < frames.count; ++page) file.write(layout.directory(page));
  result.for_each_piece([&](std::span<char> piece) { file.write({piece.data(), piece.size()}); });
  file.commit();
}

}  // namespace warpscope::stack
