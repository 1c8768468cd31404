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
class PngReader final : public FrameReader {
 public:
  explicit PngReader(const InputFile& input) : input_(input), file_(input.path, std::ios::binary) {
    png_set_read_fn(codec_.png, &file_, [](png_structp png, png_bytep bytes, std::size_t count) {
      std::ifstream& from = *static_cast<std::ifstream*>(png_get_io_ptr(png));
      if (!from.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count)))
        png_error(png, "it ends too soon");
    });
    naming_the_file([&] { read_header(); });
  }

  int generation() override {
    png_textp texts = nullptr;
    const int count = png_get_text(codec_.png, codec_.info, &texts, nullptr);
    for (const png_text& text : std::span(texts, count)) {
      if (text.key == std::string_view("Software") && text.text != nullptr) return generation_in(text.text);
    }
    return 0;
  }

  Contents survey() override {
    auto* const png = codec_.png;
    auto* const info = codec_.info;
    frames_ = input_.frames_of(
        {ElementType::Kind::unsigned_integer, png_get_bit_depth(png, info) / 8},
        {1, png_get_image_height(png, info), png_get_image_width(png, info), png_get_channels(png, info)});
    Contents contents(frames_);
    contents.metadata.row_order = RowOrder::top_down;
    const double across = png_get_x_pixels_per_meter(png, info);
    const double down = png_get_y_pixels_per_meter(png, info);
    // It is nearly always a printer's dots per inch.
    constexpr double inches_a_metre = 1 / 0.0254;
    if (across > 0 && down > 0) contents.metadata.pixel_size = {inches_a_metre / across, inches_a_metre / down, "inch"};
    return contents;
  }

  void read(Index /*first*/, Index /*count*/, std::byte* out) override {
    const Index row_bytes = frames_.frame_bytes() / frames_.rows;
    naming_the_file([&] {
      for (Index row = 0; row < passes_ * frames_.rows; ++row) {
        input_.check_stop();
        png_read_row(codec_.png, reinterpret_cast<png_bytep>(out) + row % frames_.rows * row_bytes, nullptr);
      }
      png_read_end(codec_.png, nullptr);
    });
  }

 private:
  void naming_the_file(const std::function<void()>& work) const {
    try {
      work();
    } catch (const PngError& error) {
      throw input_.cut_off(error.what());
    }
  }

  void read_header() {
    png_read_info(codec_.png, codec_.info);
    if (png_get_color_type(codec_.png, codec_.info) == PNG_COLOR_TYPE_PALETTE) {
      png_set_palette_to_rgb(codec_.png);
    } else if (png_get_bit_depth(codec_.png, codec_.info) < 8) {
      png_set_packing(codec_.png);
    }
    png_set_swap(codec_.png);
    passes_ = png_set_interlace_handling(codec_.png);
    png_read_update_info(codec_.png, codec_.info);
  }

  InputFile input_;
  std::ifstream file_;
  Codec codec_{true};
  int passes_ = 1;
  Frames frames_;
};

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
  result.for_each_piece(0, count_of(result.shape), [&](std::span<char> piece) {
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

void set_metadata(const Result& result, const Codec& codec) {
  std::string key = "Software";
  std::string record = result.record();
  const png_text text{.compression = PNG_TEXT_COMPRESSION_NONE, .key = key.data(), .text = record.data()};
  png_set_text(codec.png, codec.info, &text, 1);

  constexpr double micrometres_a_metre = 1e6;
  const PixelSize& size = result.metadata.pixel_size;
  if (size.unit_micrometres() == 0) return;
  const double across = std::round(micrometres_a_metre / (size.width * size.unit_micrometres()));
  const double down = std::round(micrometres_a_metre / (size.height * size.unit_micrometres()));
  if (std::min(across, down) < 1 || std::max(across, down) > PNG_UINT_31_MAX) return;
  png_set_pHYs(codec.png, codec.info, static_cast<png_uint_32>(across), static_cast<png_uint_32>(down),
               PNG_RESOLUTION_METER);
}

void encode(const Result& result, const Scale& scale, OutputFile& file) {
  constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                    PNG_COLOR_TYPE_RGBA};
  const Frames& frames = result.frames;
  const Codec codec(false);
  const auto write = [](png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<OutputFile*>(png_get_io_ptr(png))->write({reinterpret_cast<const char*>(bytes), count});
  };
  png_set_write_fn(codec.png, &file, write, [](png_structp /*png*/) {});
  png_set_IHDR(codec.png, codec.info, static_cast<png_uint_32>(frames.columns), static_cast<png_uint_32>(frames.rows),
               8 * scale.type.bytes, colour_types.at(frames.channels - 1), PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  set_metadata(result, codec);
  png_write_info(codec.png, codec.info);
  png_set_swap(codec.png);

  const Index length = frames.columns * frames.channels;
  const Memory values(Where::host, length * result.type.bytes);
  const Memory numbers(Where::host, length * scale.type.bytes);
  for (Index row = 0; row < frames.rows; ++row) {
    result.fetch((starts_at_bottom(result.metadata.row_order) ? frames.rows - 1 - row : row) * length, length,
                 values.data());
    for (Index i = 0; i < length; ++i) {
      store_bits(numbers.data(), scale.type, i, scale.number_for(load_number(values.data(), result.type, i)));
    }
    png_write_row(codec.png, numbers.data<png_byte>());
  }
  png_write_end(codec.png, nullptr);
}

}  // namespace

std::unique_ptr<FrameReader> open_png(const InputFile& input) { return std::make_unique<PngReader>(input); }

void check_png(const Result& result, const std::filesystem::path& path) {
  const Frames& frames = result.frames;
  if (result.planes.count() * frames.count > 1 || frames.channels > 4 ||
      std::max(frames.rows, frames.columns) > PNG_USER_WIDTH_MAX) {
    throw BadInput(fmt::format("{}: a PNG cannot hold an array of {}; end the name in .npy, .tif or .fits",
                               path.string(), to_text(result.shape)));
  }
}

void write_png(const Result& result, const std::filesystem::path& path) {
  OutputFile file(path);
  encode(result, scale_for(result, path), file);
  file.commit();
}

}  // namespace warpscope::stack
