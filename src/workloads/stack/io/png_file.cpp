// libpng's error handler must not return. A C program would call longjmp there; this one throws.

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "core/files/output_file.hpp"
#include "core/text.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

struct PngError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_error(png_structp /*png*/, png_const_charp message) { throw PngError(message); }
void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

class Codec {
 public:
  explicit Codec(bool reads)
      : png((reads ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, nullptr, throw_error,
                                                                       ignore_warning)),
        info(png_create_info_struct(png)),
        reads_(reads) {}
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    if (reads_) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  png_structp png;
  png_infop info;

 private:
  bool reads_;
};

// Reads the stored numbers, with no gamma applied. Palette indices are replaced by their colours.
void decode(const InputFile& input) {
  std::ifstream file(input.path, std::ios::binary);
  const Codec codec(true);
  png_set_read_fn(codec.png, &file, [](png_structp png, png_bytep bytes, std::size_t count) {
    std::ifstream& from = *static_cast<std::ifstream*>(png_get_io_ptr(png));
    if (!from.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count)))
      png_error(png, "it ends too soon");
  });
  png_read_info(codec.png, codec.info);
  if (png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE) {
    png_set_palette_to_rgb(codec.png);
  } else if (png_get_bit_depth(codec.png, codec.info) < 8) {
    png_set_packing(codec.png);
  }
  png_set_swap(codec.png);
  const int passes = png_set_interlace_handling(codec.png);
  png_read_update_info(codec.png, codec.info);

  const Frames frames =
      input.frames_of({ElementType::Kind::unsigned_integer, png_get_bit_depth(codec.png, codec.info) / 8},
                      {1, png_get_image_height(codec.png, codec.info), png_get_image_width(codec.png, codec.info),
                       png_get_channels(codec.png, codec.info)});
  auto* const array = reinterpret_cast<png_bytep>(input.destination(frames));
  if (array == nullptr) return;
  for (Index row = 0; row < passes * frames.rows; ++row) {
    input.check_stop();
    png_read_row(codec.png, array + row % frames.rows * (frames.frame_bytes() / frames.rows), nullptr);
  }
  png_read_end(codec.png, nullptr);
}

// Maps values to a PNG's samples: `low` becomes 0, and `high` the largest number of `type`.
struct Scale {
  ElementType type{ElementType::Kind::unsigned_integer, 2};
  double low = 0;
  double high = 0;

  [[nodiscard]] double top() const { return type.bytes == 1 ? 255 : 65535; }
  [[nodiscard]] Key32 number_for(double value) const {
    const double scaled = (value - low) * (top() / (high - low));
    return scaled > 0 ? static_cast<Key32>(std::nearbyint(std::min(scaled, top()))) : 0;
  }
};

// If the input is uint8 or uint16, which a PNG can hold, the result's values are written unscaled. Any other result is
// stretched over the range of 16 bits.
Scale scale_for(const Result& result, const std::filesystem::path& path) {
  if (result.input_type.kind == ElementType::Kind::unsigned_integer && result.input_type.bytes <= 2) {
    return {result.input_type, 0, Scale{result.input_type}.top()};
  }
  Scale scale{.low = HUGE_VAL, .high = -HUGE_VAL};
  result.for_each_piece([&](std::span<char> piece) {
    for (Index i = 0; i < std::ssize(piece) / result.type.bytes; ++i) {
      const double value = load_number(piece.data(), result.type, i);
      if (std::isfinite(value)) scale = {scale.type, std::min(scale.low, value), std::max(scale.high, value)};
    }
  });
  if (scale.low > scale.high) scale.low = 0;
  if (scale.high <= scale.low) scale.high = scale.low + std::max(std::abs(scale.low), 1.0);
  tell_user(fmt::format("{} has 0 for {:.7g} and 65535 for {:.7g}; npy, TIFF and FITS keep the values themselves",
                        one_line(path.string()), scale.low, scale.high));
  return scale;
}

void encode(const Result& result, const Scale& scale, OutputFile& file) {
  constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                    PNG_COLOR_TYPE_RGBA};
  const Frames frames = result.frames();
  const Codec codec(false);
  const auto write = [](png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<OutputFile*>(png_get_io_ptr(png))->write({reinterpret_cast<const char*>(bytes), count});
  };
  png_set_write_fn(codec.png, &file, write, [](png_structp /*png*/) {});
  png_set_IHDR(codec.png, codec.info, static_cast<png_uint_32>(frames.columns), static_cast<png_uint_32>(frames.rows),
               8 * scale.type.bytes, colour_types.at(frames.channels - 1), PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(codec.png, codec.info);
  png_set_swap(codec.png);

  const Index length = frames.columns * frames.channels;
  const Memory values(Where::host, length * result.type.bytes);
  const Memory numbers(Where::host, length * scale.type.bytes);
  for (Index row = 0; row < frames.rows; ++row) {
    result.fetch(row * length, length, values.data());
    for (Index i = 0; i < length; ++i) {
      store_bits(numbers.data(), scale.type, i, scale.number_for(load_number(values.data(), result.type, i)));
    }
    png_write_row(codec.png, numbers.data<png_byte>());
  }
  png_write_end(codec.png, nullptr);
}

}  // namespace

void read_png(const InputFile& input) {
  try {
    decode(input);
  } catch (const PngError& error) {
    throw input.cut_off(error.what());
  }
}

void write_png(const Result& result, const std::filesystem::path& path) {
  const Frames frames = result.frames();
  if (frames.count > 1 || frames.channels > 4 || std::max(frames.rows, frames.columns) > PNG_USER_WIDTH_MAX) {
    throw BadInput(fmt::format("{}: a PNG cannot hold an array of {}; end the name in .npy, .tif or .fits",
                               path.string(), to_text(result.shape)));
  }
  OutputFile file(path);
  encode(result, scale_for(result, path), file);
  file.commit();
}

}  // namespace warpscope::stack
