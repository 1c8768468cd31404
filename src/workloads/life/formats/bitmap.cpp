#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/output_file.hpp"
#include "core/text.hpp"
#include "workloads/life/cells.hpp"
#include "workloads/life/formats/writers.hpp"
#include "workloads/life/palette.hpp"

namespace warpscope::life {
namespace {

png_color to_png(Colour colour) {
  const Pixel pixel = to_pixel(colour);
  return {static_cast<png_byte>(pixel), static_cast<png_byte>(pixel >> 8), static_cast<png_byte>(pixel >> 16)};
}

// A PNG of one bit a pixel, written a row at a time: in full colour, a board would take 32 times its own memory.
class BitmapEncoder {
 public:
  BitmapEncoder() {
    if (info_ == nullptr) throw MachineError("there is no memory to encode the picture");
  }
  BitmapEncoder(const BitmapEncoder&) = delete;
  BitmapEncoder& operator=(const BitmapEncoder&) = delete;
  ~BitmapEncoder() { png_destroy_write_struct(&png_, &info_); }

  void add_text(std::string key, std::string text) {
    if (text.empty()) return;
    const png_text entry{.compression = PNG_ITXT_COMPRESSION_NONE, .key = key.data(), .text = text.data()};
    png_set_text(png_, info_, &entry, 1);
  }

  void start(OutputFile& file, Size size) {
    png_set_write_fn(png_, &file, write, [](png_structp) {});
    png_set_IHDR(png_, info_, static_cast<png_uint_32>(size.width), static_cast<png_uint_32>(size.height), 1,
                 PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    const std::array palette{to_png(dead_colour()), to_png(live_colour())};
    png_set_PLTE(png_, info_, palette.data(), palette.size());
    png_write_info(png_, info_);
    row_.resize(divide_up(size.width, 8));
  }

  // In reading order.
  void add_live(Point cell) {
    write_rows_above(cell.y);
    row_[cell.x / 8] |= 0x80 >> cell.x % 8;
  }

  void finish() {
    write_rows_above(png_get_image_height(png_, info_));
    png_write_end(png_, nullptr);
  }

 private:
  static void fail(png_structp /*png*/, png_const_charp cause) {
    throw MachineError(fmt::format("cannot encode the picture: {}", cause));
  }

  static void write(png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<OutputFile*>(png_get_io_ptr(png))->write({reinterpret_cast<const char*>(bytes), count});
  }

  void write_rows_above(std::int64_t y) {
    for (; next_row_ < y; ++next_row_) {
      png_write_row(png_, row_.data());
      std::ranges::fill(row_, 0);
    }
  }

  png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  png_infop info_ = png_create_info_struct(png_);
  std::vector<png_byte> row_;
  std::int64_t next_row_ = 0;
};

}  // namespace

void write_bitmap(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context) {
  Region shown = problem.unbounded ? live_extent(run, context) : run.bounds(0);
  if (shown.empty()) shown = {0, 0, 1, 1};
  if (std::max(shown.width, shown.height) > PNG_USER_WIDTH_MAX) {
    throw BadInput(fmt::format("{}: {}x{} cells pass a picture's limit of {} a side; save them as .rle", path.string(),
                               shown.width, shown.height, format_count(PNG_USER_WIDTH_MAX)));
  }
  const Credits credits = credits_of(problem);
  std::string description;
  for (const std::string& comment : credits.comments) description += comment + '\n';

  OutputFile file(path);
  BitmapEncoder encoder;
  encoder.add_text("Title", credits.name);
  encoder.add_text("Author", credits.author);
  encoder.add_text("Description", std::move(description));
  encoder.start(file, {shown.width, shown.height});
  for_each_word(run, shown, context, [&](std::int64_t x, std::int64_t y, std::uint64_t word) {
    for (; word != 0; word &= word - 1) encoder.add_live({x + lowest_bit(word) - shown.x, y - shown.y});
  });
  encoder.finish();
  file.commit();
}

}  // namespace warpscope::life
