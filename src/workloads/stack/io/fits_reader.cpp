#include <fitsio.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

int datatype_of(ElementType type) {
  if (type.real()) return type.bytes == 4 ? TFLOAT : TDOUBLE;
  const bool is_signed = type.kind == ElementType::Kind::integer;
  if (type.bytes == 1) return is_signed ? TSBYTE : TBYTE;
  if (type.bytes == 2) return is_signed ? TSHORT : TUSHORT;
  return is_signed ? TINT : TUINT;
}

class FitsReader {
 public:
  explicit FitsReader(const InputFile& input) : input_(input) {
    fitsfile* file = nullptr;
    // fits_open_file would interpret the name as a URL or a filter expression.
    check(fits_open_diskfile(&file, std::filesystem::absolute(input.path).c_str(), READONLY, &status_));
    file_.reset(file);
  }

  void read() {
    const std::vector<Image> images = find_images();
    Frames all = images.front().frames;
    all.count = 0;
    for (const Image& image : images) {
      if (!image.frames.alike(all)) {
        throw input_.error(fmt::format("extension {} is {}, but the first is {}; give frames of one size and type",
                                       image.unit - 1, image.frames.describe(), all.describe()));
      }
      all.count += image.frames.count;
    }
    std::byte* array = input_.destination(all);
    if (array == nullptr) return;
    for (const Image& image : images) {
      read_image(image, array);
      array += image.frames.count * all.frame_bytes();
    }
  }

 private:
  struct Closer {
    void operator()(fitsfile* file) const {
      int status = 0;
      fits_close_file(file, &status);
    }
  };
  struct Image {
    int unit;  // the number of its header-data unit (HDU), from 1
    Frames frames;
    bool has_blanks;
  };

  void check(int status) const {
    if (status == 0) return;
    std::array<char, FLEN_STATUS> text{};
    fits_get_errstatus(status, text.data());
    throw input_.cut_off(text.data());
  }

  [[nodiscard]] std::optional<double> number(const char* key) const {
    double value = 0;
    int status = 0;
    if (fits_read_key(file_.get(), TDOUBLE, key, &value, nullptr, &status) == KEY_NO_EXIST) return std::nullopt;
    if (status != 0) throw input_.error(fmt::format("its {} is not a number; mend the header", key));
    return value;
  }

  [[nodiscard]] std::string extension_name() const {
    std::array<char, FLEN_VALUE> name{};
    int absent = 0;
    fits_read_key(file_.get(), TSTRING, "EXTNAME", name.data(), nullptr, &absent);
    return name.data();
  }

  // The shape of the current unit, which is empty unless the unit is an image with data.
  Shape image_shape() {
    int kind = 0;
    check(fits_get_hdu_type(file_.get(), &kind, &status_));
    if (kind != IMAGE_HDU) return {};
    int axes = 0;
    check(fits_get_img_dim(file_.get(), &axes, &status_));
    std::vector<LONGLONG> lengths(axes);
    check(fits_get_img_sizell(file_.get(), axes, lengths.data(), &status_));
    if (std::ranges::count(lengths, 0) > 0) return {};
    while (lengths.size() > 3 && lengths.back() == 1) lengths.pop_back();
    return {lengths.rbegin(), lengths.rend()};
  }

  Image describe(int unit, const Shape& shape) {
    int bits = 0;
    check(fits_get_img_type(file_.get(), &bits, &status_));
    const double zero = number("BZERO").value_or(0);
    const bool blanks = bits > 0 && number("BLANK").has_value();
    // FITS stores bytes unsigned and wider integers signed. A BZERO of half the range marks the opposite signedness.
    const double other_kind = bits == 8 ? -128 : std::ldexp(1, bits - 1);
    ElementType type{ElementType::Kind::real, std::abs(bits) / 8};
    if (blanks || number("BSCALE").value_or(1) != 1 || (zero != 0 && (bits < 0 || zero != other_kind))) {
      type.bytes = type.bytes > 2 ? 8 : 4;
    } else if (bits == 64) {
      throw input_.error("64-bit integers cannot be stacked; save float64, or integers of up to 32 bits");
    } else if (bits > 0) {
      type.kind = (bits == 8) == (zero == 0) ? ElementType::Kind::unsigned_integer : ElementType::Kind::integer;
    }
    // Uncompressed floating-point data holds its NaNs as they are, so it is read without cfitsio's substitution of null
    // values, which would also turn infinities into NaN.
    return {unit, input_.frames_of(type, shape),
            blanks || (type.real() && fits_is_compressed_image(file_.get(), &status_) != 0)};
  }

  // Returns how many bytes of the file follow the current unit. Throws if the unit itself is cut off.
  Index bytes_after_unit() {
    LONGLONG header = 0;
    LONGLONG data = 0;
    LONGLONG end = 0;
    check(fits_get_hduaddrll(file_.get(), &header, &data, &end, &status_));
    const Index after = file_->Fptr->logfilesize - end;
    if (after < 0) throw input_.cut_off(fmt::format("{} bytes are missing", -after));
    return after;
  }

  // Returns the primary image if there is one. Otherwise returns the first image extension, and all later ones that
  // have the same name.
  std::vector<Image> find_images() {
    constexpr Index block_bytes = 2880;
    std::vector<Image> images;
    std::string name;
    for (int unit = 1;; ++unit) {
      input_.check_stop();
      if (const Shape shape = image_shape(); !shape.empty() && (images.empty() || extension_name() == name)) {
        name = extension_name();
        images.push_back(describe(unit, shape));
      }
      const Index after = bytes_after_unit();
      if (after == 0 || (unit == 1 && !images.empty())) break;
      if (after % block_bytes != 0) throw input_.cut_off("it ends inside a block");
      // Blocks of padding at the end are allowed, and read as the end of the file.
      int status = 0;
      if (fits_movrel_hdu(file_.get(), 1, nullptr, &status) == END_OF_FILE) break;
      check(status);
    }
    if (images.empty()) throw input_.error("it holds no image; give a FITS file that has one");
    return images;
  }

  void read_image(const Image& image, std::byte* array) {
    constexpr Index piece_values = 1 << 22;
    const ElementType type = image.frames.type;
    float nan32 = NAN;
    double nan64 = NAN;
    void* const nan = type.bytes == 4 ? static_cast<void*>(&nan32) : &nan64;
    check(fits_movabs_hdu(file_.get(), image.unit, nullptr, &status_));
    const Index count = image.frames.count * image.frames.frame_values();
    for (Index first = 0; first < count; first += piece_values) {
      input_.check_stop();
      int any_blank = 0;
      check(fits_read_img(file_.get(), datatype_of(type), first + 1, std::min(piece_values, count - first),
                          image.has_blanks ? nan : nullptr, array + first * type.bytes, &any_blank, &status_));
    }
  }

  const InputFile& input_;
  std::unique_ptr<fitsfile, Closer> file_;
  int status_ = 0;
};

}  // namespace

void read_fits(const InputFile& input) { FitsReader(input).read(); }

}  // namespace warpscope::stack
