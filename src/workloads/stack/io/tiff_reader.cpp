#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "core/files/npy.hpp"
#include "core/text.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

// The most bytes that a tile, or a strip of one channel, may take. It also limits what libtiff allocates when a damaged
// file claims a huge size.
constexpr Index largest_buffer = Index{1} << 30;
constexpr Index most_pages = 1 << 20;

class TiffReader {
 public:
  explicit TiffReader(const InputFile& input) : input_(input) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &error_message_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_buffer);
    // Mode "m" turns off memory mapping, since a mapped file would count towards the memory used beside its copy.
    tiff_.reset(TIFFOpenExt(input.path.c_str(), "rm", options.get()));
    if (!tiff_) throw damaged();
  }

  void read() {
    const std::string description = text(TIFFTAG_IMAGEDESCRIPTION);
    const auto imagej = [&](const std::string& key) -> Index {
      const std::size_t line = description.find("\n" + key + "=");
      if (!description.starts_with("ImageJ=") || line == std::string::npos) return 0;
      const std::string rest = description.substr(line + key.size() + 2);
      return parse_integer(rest.substr(0, rest.find('\n'))).value_or(0);
    };
    Frames frames = survey();
    const Index pages = frames.count;
    const Index promised = imagej("images");
    if (promised > pages) frames = survey_imagej(frames, promised);
    if (imagej("channels") > 1) {
      frames.warning = fmt::format("its {} ImageJ channels are taken as frames; split them first", imagej("channels"));
    }

    std::byte* const array = input_.destination(frames);
    if (array == nullptr) return;
    if (frames.count > pages) {
      read_imagej(frames, array);
      return;
    }
    Index page = 0;
    for_each_page([&] {
      if (page == pages || !describe_page().alike(frames)) throw damaged();
      read_page(frames, array + page++ * frames.frame_bytes());
    });
  }

 private:
  static int keep_message(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 200> message{};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    if (kept != nullptr) *static_cast<std::string*>(kept) = message.data();
    return 1;
  }

  [[nodiscard]] BadInput damaged() const {
    return input_.cut_off(error_message_.empty() ? "a page is short" : error_message_);
  }

  template <class T>
  [[nodiscard]] T field(ttag_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  [[nodiscard]] std::string text(ttag_t tag) const {
    const char* value = field<char*>(tag);
    return value != nullptr ? value : "";
  }

  // Thumbnails and the smaller levels of a pyramid are not frames.
  void for_each_page(const std::function<void()>& visit) {
    if (TIFFSetDirectory(tiff_.get(), 0) == 0) throw damaged();
    for (Index seen = 1;; ++seen) {
      input_.check_stop();
      if ((field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) visit();
      if (TIFFLastDirectory(tiff_.get()) != 0) return;
      if (seen == most_pages) throw input_.error("it has over a million pages; stack it in parts");
      if (TIFFReadDirectory(tiff_.get()) == 0) throw damaged();
    }
  }

  [[nodiscard]] ElementType page_type() const {
    const int bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const int format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    ElementType type{ElementType::Kind::unsigned_integer, bits / 8};
    if (format == SAMPLEFORMAT_INT) type.kind = ElementType::Kind::integer;
    if (format == SAMPLEFORMAT_IEEEFP) type.kind = ElementType::Kind::real;
    const bool complex = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
    if (!complex && bits % 8 == 0 && std::ranges::find(all_types(), type) != all_types().end()) return type;
    const std::string_view kind = type.real() ? "float" : "integer";
    throw input_.error(
        fmt::format("{}-bit {} values cannot be stacked; save float32, float64 or integers of 8, 16 or 32 bits", bits,
                    complex ? "complex" : kind));
  }

  Frames describe_page() {
    const auto compression = field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
      throw input_.error(
          fmt::format("TIFF compression {} is unknown; save it plain, or with LZW or deflate", compression));
    }
    if (field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
      if (compression != COMPRESSION_JPEG) throw input_.error("its colours are YCbCr; save it as RGB");
      TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    if (field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
      throw input_.error("a page is a volume; save a page for each frame");
    return input_.frames_of(page_type(),
                            {1, field<std::uint32_t>(TIFFTAG_IMAGELENGTH), field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                             field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)});
  }

  Frames survey() {
    Frames all{.count = 0};
    for_each_page([&] {
      const Frames page = describe_page();
      if (all.count > 0 && !page.alike(all)) {
        throw input_.error(fmt::format("page {} is {}, but the first is {}; give frames of one size and type",
                                       all.count + 1, page.describe(), all.describe()));
      }
      require_whole_directory();
      const Index count = all.count + 1;
      all = page;
      all.count = count;
    });
    if (all.count == 0) throw input_.error("it holds only thumbnails; give the full pictures");
    return input_.frames_of(all.type, {all.count, all.rows, all.columns, all.channels});
  }

  // If a file is cut off before a directory's link to the next one, libtiff reports that directory as the last and
  // gives no error. So this checks that the whole directory is in the file.
  void require_whole_directory() {
    const bool big = TIFFIsBigTIFF(tiff_.get()) != 0;
    const Index count_bytes = big ? 8 : 2;
    const auto start = static_cast<Index>(TIFFCurrentDirOffset(tiff_.get()));
    Index entries = 0;
    raw_.seekg(start).read(reinterpret_cast<char*>(&entries), count_bytes);
    if (TIFFIsByteSwapped(tiff_.get()) != 0) swap_bytes(&entries, 1, static_cast<int>(count_bytes));
    if (start + count_bytes + (big ? 20 * entries + 8 : 12 * entries + 4) > file_bytes_) {
      throw input_.cut_off("it ends inside a page's directory");
    }
  }

  // ImageJ writes only one directory for a large stack, and stores the other frames straight after the first.
  [[nodiscard]] Frames survey_imagej(const Frames& found, Index promised) const {
    const auto start = static_cast<Index>(TIFFGetStrileOffset(tiff_.get(), 0));
    const bool plain = field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE && TIFFIsTiled(tiff_.get()) == 0;
    const Index held =
        found.count == 1 && plain && start > 0 ? (file_bytes_ - start) / found.frame_bytes() : found.count;
    if (held < promised) throw input_.cut_off(fmt::format("it has {} of its {} frames", held, promised));
    return input_.frames_of(found.type, {promised, found.rows, found.columns, found.channels});
  }

  void read_imagej(const Frames& frames, std::byte* array) {
    raw_.seekg(static_cast<Index>(TIFFGetStrileOffset(tiff_.get(), 0)));
    for (Index frame = 0; frame < frames.count; ++frame, array += frames.frame_bytes()) {
      input_.check_stop();
      if (!raw_.read(reinterpret_cast<char*>(array), frames.frame_bytes())) throw damaged();
      if (TIFFIsByteSwapped(tiff_.get()) != 0) swap_bytes(array, frames.frame_values(), frames.type.bytes);
    }
  }

  // A page is stored in blocks, which are tiles or strips. Each block holds either all the channels or just one.
  void read_page(const Frames& frames, std::byte* page) {
    const bool tiled = TIFFIsTiled(tiff_.get()) != 0;
    const Index planes = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? frames.channels : 1;
    const Index width = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : frames.columns;
    const Index height = tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                               : std::min<Index>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), frames.rows);
    if (width == 0 || height == 0) throw damaged();
    const Index point_bytes = frames.channels * frames.type.bytes;
    const Blocks blocks{tiled, width, height, point_bytes / planes, tiled || planes > 1};
    if (blocks.buffered) {
      if (height > largest_buffer / (width * blocks.point_bytes))
        throw input_.error("a tile is over 1 GiB; save smaller ones");
      scratch_.reserve(Where::host, width * height * blocks.point_bytes);
    }

    std::uint32_t number = 0;
    for (Index plane = 0; plane < planes; ++plane) {
      for (Index y = 0; y < frames.rows; y += height) {
        for (Index x = 0; x < frames.columns; x += width) {
          const Region part = intersect({x, y, width, height}, {0, 0, frames.columns, frames.rows});
          std::byte* const corner = page + (y * frames.columns + x) * point_bytes + plane * blocks.point_bytes;
          read_block(blocks, number++, part, corner, {frames.columns * point_bytes, point_bytes});
        }
      }
    }
  }

  struct Blocks {
    bool tiled;
    Index width;
    Index height;
    Index point_bytes;
    bool buffered;  // a block is not contiguous in the page, so it is decoded into a buffer and then copied
  };
  struct Strides {
    Index row;
    Index point;
  };

  void read_block(const Blocks& blocks, std::uint32_t number, const Region& part, std::byte* corner, Strides strides) {
    input_.check_stop();
    const Index bytes = blocks.width * (blocks.tiled ? blocks.height : part.height) * blocks.point_bytes;
    std::byte* const block = blocks.buffered ? scratch_.reserve(Where::host, bytes) : corner;
    const auto decode = blocks.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    // libtiff has 0 for an offset that it could not read, and would then decode the file's header as pixels.
    if (TIFFGetStrileOffset(tiff_.get(), number) == 0 || decode(tiff_.get(), number, block, bytes) != bytes)
      throw damaged();
    if (!blocks.buffered) return;
    const Index run = blocks.point_bytes == strides.point ? part.width : 1;
    for (Index y = 0; y < part.height; ++y) {
      for (Index x = 0; x < part.width; x += run) {
        std::memcpy(corner + y * strides.row + x * strides.point, block + (y * blocks.width + x) * blocks.point_bytes,
                    run * blocks.point_bytes);
      }
    }
  }

  const InputFile& input_;
  std::string error_message_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
  std::ifstream raw_{input_.path, std::ios::binary};
  Index file_bytes_ = static_cast<Index>(std::filesystem::file_size(input_.path));
  Scratch scratch_;
};

}  // namespace

void read_tiff(const InputFile& input) { TiffReader(input).read(); }

}  // namespace warpscope::stack
