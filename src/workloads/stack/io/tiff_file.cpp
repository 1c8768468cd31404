#include "workloads/stack/io/tiff_file.hpp"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/files/npy.hpp"
#include "core/text.hpp"

namespace warpscope::stack {
namespace {

// The most bytes that a tile, or a strip of one channel, may take. It also limits what libtiff allocates when a damaged
// file claims a huge size.
constexpr Index largest_buffer = Index{1} << 30;
constexpr Index most_pages = 1 << 20;

int keep_message(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 200> message{};
  std::vsnprintf(message.data(), message.size(), format, arguments);
  if (kept != nullptr) *static_cast<std::string*>(kept) = message.data();
  return 1;
}

}  // namespace

struct TiffFile::Blocks {
  bool tiled;
  Index width;
  Index height;
  Index point_bytes;
  bool buffered;  // a block is not contiguous in the page, so it is decoded into a buffer and then copied
};
struct TiffFile::Strides {
  Index row;
  Index point;
};

TiffFile::TiffFile(InputFile input) : input_(std::move(input)), tiff_(nullptr, TIFFClose) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &error_message_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_buffer);
  // Mode "m" turns off memory mapping, since a mapped file would count towards the memory used beside its copy.
  tiff_.reset(TIFFOpenExt(input_.path.c_str(), "rm", options.get()));
  if (!tiff_) throw damaged();
}

TiffFile::~TiffFile() = default;

BadInput TiffFile::damaged() const {
  return input_.cut_off(error_message_.empty() ? "a page is short" : error_message_);
}

template <class T>
T TiffFile::field(std::uint32_t tag) const {
  T value{};
  TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
  return value;
}

std::string TiffFile::text(std::uint32_t tag) const {
  const char* value = field<char*>(tag);
  return value != nullptr ? value : "";
}

std::vector<TiffFile::Page> TiffFile::list_pages() {
  if (TIFFSetDirectory(tiff_.get(), 0) == 0) throw damaged();
  for (std::vector<Page> pages;;) {
    input_.check_stop();
    require_whole_directory();
    pages.push_back({static_cast<Index>(TIFFCurrentDirOffset(tiff_.get())),
                     (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0});
    if (!pages.back().reduced) pages.back().frames = describe_page();
    if (TIFFLastDirectory(tiff_.get()) != 0) return pages;
    if (std::ssize(pages) == most_pages) throw input_.error("it has over a million pages; stack it in parts");
    if (TIFFReadDirectory(tiff_.get()) == 0) throw damaged();
  }
}

void TiffFile::go_to(const Page& page) {
  input_.check_stop();
  if (TIFFSetSubDirectory(tiff_.get(), page.directory) == 0) throw damaged();
}

std::string TiffFile::description() const { return text(TIFFTAG_IMAGEDESCRIPTION); }

std::string TiffFile::software() const { return text(TIFFTAG_SOFTWARE); }

RowOrder TiffFile::row_order() const {
  return field<std::uint16_t>(TIFFTAG_ORIENTATION) == ORIENTATION_BOTLEFT ? RowOrder::bottom_up : RowOrder::top_down;
}

PixelSize TiffFile::pixel_size(const std::string& unit) const {
  const double across = field<float>(TIFFTAG_XRESOLUTION);
  const double down = field<float>(TIFFTAG_YRESOLUTION);
  if (across <= 0 || down <= 0 || !std::isfinite(across * down)) return {};
  // libtiff rounds a resolution to a float, which has seven digits.
  const auto length = [](double resolution) { return parse_real(fmt::format("{:.7g}", 1 / resolution)).value_or(1); };
  PixelSize size{length(across), length(down), unit};
  if (unit.empty() && field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER) size.unit = "cm";
  if (unit.empty() && field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_INCH) size.unit = "inch";
  return size;
}

std::vector<std::uint8_t> TiffFile::palette() const {
  const int bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  std::uint16_t* red = nullptr;
  std::uint16_t* green = nullptr;
  std::uint16_t* blue = nullptr;
  if (field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_PALETTE ||
      field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1 || bits > 16 ||
      TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
    return {};
  std::vector<std::uint16_t> entries;
  for (int index = 0; index < 1 << bits; ++index)
    entries.insert(entries.end(), {red[index], green[index], blue[index]});
  // The entries should have 16 bits, but some programs write 8.
  const int shift = std::ranges::max(entries) > 255 ? 8 : 0;
  std::vector<std::uint8_t> colours;
  bool grey = true;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    colours.push_back(static_cast<std::uint8_t>(entries[i] >> shift));
    grey = grey && colours.back() == (i / 3 << 8) >> bits;
  }
  if (grey) colours.clear();
  return colours;
}

ElementType TiffFile::page_type() const {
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

Frames TiffFile::describe_page() {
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

// If a file is cut off before a directory's link to the next one, libtiff reports that directory as the last and
// gives no error. So this checks that the whole directory is in the file.
void TiffFile::require_whole_directory() {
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

Index TiffFile::count_appended(const Frames& frames) const {
  const auto start = static_cast<Index>(TIFFGetStrileOffset(tiff_.get(), 0));
  const bool plain = field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE && TIFFIsTiled(tiff_.get()) == 0;
  return plain && start > 0 ? (file_bytes_ - start) / frames.frame_bytes() : 1;
}

void TiffFile::read_appended(const Frames& frames, Index frame, std::byte* out) {
  input_.check_stop();
  raw_.seekg(static_cast<Index>(TIFFGetStrileOffset(tiff_.get(), 0)) + frame * frames.frame_bytes());
  if (!raw_.read(reinterpret_cast<char*>(out), frames.frame_bytes())) throw damaged();
  if (TIFFIsByteSwapped(tiff_.get()) != 0) swap_bytes(out, frames.frame_values(), frames.type.bytes);
}

// A page is stored in blocks, which are tiles or strips. Each block holds either all the channels or just one.
void TiffFile::read_page(const Frames& frames, std::byte* page) {
  if (!describe_page().alike(frames)) throw damaged();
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

void TiffFile::read_block(const Blocks& blocks, std::uint32_t number, const Region& part, std::byte* corner,
                          Strides strides) {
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

}  // namespace warpscope::stack
