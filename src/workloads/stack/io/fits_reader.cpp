#include <fitsio.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <optional>
#include <set>

#include "core/text.hpp"
#include "workloads/stack/io/fits_header.hpp"
#include "workloads/stack/io/fits_units.hpp"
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

// A floating-point type that holds every value of `type`.
ElementType real_type_for(ElementType type) { return type.bytes > 2 ? ElementType::f64() : ElementType::f32(); }

RowOrder row_order_in(const Header& header) {
  const std::string order = lower_case(card_value(header, "ROWORDER"));
  if (order == "top-down") return RowOrder::top_down;
  return order == "bottom-up" ? RowOrder::bottom_up : RowOrder::bottom_up_by_default;
}

// Adds the cards of the primary header that an extension does not have itself.
void inherit(Header& header, const Header& primary) {
  std::set<std::string> own;
  for (const Card& card : header) own.insert(card.key);
  for (const char* key : {"", "COMMENT", "HISTORY"}) own.erase(key);
  Header all;
  std::ranges::copy_if(primary, std::back_inserter(all),
                       [&](const Card& card) { return !own.contains(card.key) && !card.key.starts_with("EXT"); });
  header.insert(header.begin(), all.begin(), all.end());
}

class FitsReader final : public FrameReader {
 public:
  explicit FitsReader(const InputFile& input) : input_(input) {
    fitsfile* file = nullptr;
    // fits_open_file would interpret the name as a URL or a filter expression.
    check(fits_open_diskfile(&file, std::filesystem::absolute(input.path).c_str(), READONLY, &status_));
    file_.reset(file);
    find_units();
  }

  // Tile compression moves the primary header to the first extension, so that is where the record may be.
  int generation() override {
    if (units_.empty()) return 0;
    const Header& header = units_.front().header;
    const auto is_record = [](const Card& card) {
      return card.key == "HISTORY" && card.value.starts_with(record_start);
    };
    if (std::ranges::none_of(header, is_record)) return 0;
    return static_cast<int>(std::clamp(card_number(header, "STACKGEN").value_or(1), 1.0, 1e6));
  }

  Contents survey() override {
    Contents contents;
    contents.series.clear();
    contents.metadata.positions.clear();
    Index count = 0;
    for (ScienceUnit& science : find_science(units_, input_, contents.origin)) {
      const FitsAxes axes = find_axes(*science.unit, input_);
      const Array& array = arrays_.emplace_back(describe(science, axes, count));
      require_alike(array, arrays_.front());
      count += array.frames.count;
      ImageOrder(axes.axes).append_to(contents.series, std::ssize(contents.metadata.positions));
      if (axes.guessed && array.planar)
        contents.origin.notes.emplace_back("the 3 planes of each image are taken as colour");
      if (!array.masks.empty()) contents.origin.notes.emplace_back("pixels that a mask marks are left out");

      Header& header = contents.metadata.positions.emplace_back(std::move(science.position)).header;
      std::erase_if(header, is_file_specific);
      if (!axes.keeps_third) keep_two_world_axes(header);
    }
    frames_ = arrays_.front().frames;
    frames_.count = count;
    contents.unmasked_type = frames_.type;
    if (!frames_.type.real() && std::ranges::any_of(arrays_, [](const Array& array) { return !array.masks.empty(); })) {
      frames_.type = real_type_for(frames_.type);
    }
    contents.frames = frames_;
    contents.metadata.row_order = row_order_in(arrays_.front().unit->header);
    return contents;
  }

  void read(Index first, Index count, std::byte* out) override {
    for (const Index end = first + count; first < end;) {
      const Array& array = *std::prev(std::ranges::upper_bound(arrays_, first, {}, &Array::first_image));
      const Index images = array.planar ? 1 : std::min(end, array.first_image + array.frames.count) - first;
      const Index start = (first - array.first_image) * frames_.frame_values();
      if (array.planar) {
        read_planar(array, start, out);
      } else {
        read_values(array, start, images * frames_.frame_values(), out);
      }
      first += images;
      out += images * frames_.frame_bytes();
    }
  }

 private:
  struct Closer {
    void operator()(fitsfile* file) const {
      int status = 0;
      fits_close_file(file, &status);
    }
  };
  // The values of one unit.
  struct Array {
    const FitsUnit* unit;
    std::vector<const FitsUnit*> masks;
    Frames frames;
    Index first_image;  // among those of the file
    bool planar;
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

  Header read_header() {
    int cards = 0;
    check(fits_get_hdrspace(file_.get(), &cards, nullptr, &status_));
    Header header;
    std::array<char, FLEN_CARD> line{};
    for (int card = 1; card <= cards; ++card) {
      check(fits_read_record(file_.get(), card, line.data(), &status_));
      add_card(header, line.data());
    }
    return header;
  }

  void go_to(const FitsUnit& unit) { check(fits_movabs_hdu(file_.get(), unit.number, nullptr, &status_)); }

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

  Array describe(const ScienceUnit& science, const FitsAxes& axes, Index first_image) {
    go_to(*science.unit);
    const int bits = science.unit->bits;
    const double zero = number("BZERO").value_or(0);
    const bool blanks = bits > 0 && number("BLANK").has_value();
    // FITS stores bytes unsigned and wider integers signed. A BZERO of half the range marks the opposite signedness.
    const double other_kind = bits == 8 ? -128 : std::ldexp(1, bits - 1);
    ElementType type{ElementType::Kind::real, std::abs(bits) / 8};
    if (blanks || number("BSCALE").value_or(1) != 1 || (zero != 0 && (bits < 0 || zero != other_kind))) {
      type = real_type_for(type);
    } else if (bits == 64) {
      throw input_.error("64-bit integers cannot be stacked; save float64, or integers of up to 32 bits");
    } else if (bits > 0) {
      type.kind = (bits == 8) == (zero == 0) ? ElementType::Kind::unsigned_integer : ElementType::Kind::integer;
    }
    // Uncompressed floating-point data holds its NaNs as they are, so it is read without cfitsio's substitution of null
    // values, which would also turn infinities into NaN.
    const bool has_blanks = blanks || (type.real() && fits_is_compressed_image(file_.get(), &status_) != 0);
    return {science.unit, science.masks, input_.frames_of(type, axes.shape), first_image, axes.planar, has_blanks};
  }

  void require_alike(const Array& array, const Array& first) const {
    if (array.frames.alike(first.frames)) return;
    throw input_.error(fmt::format(
        "extension {} is {}, but the first image is {}; give images of one size and type, or save each to its own file",
        array.unit->number - 1, array.frames.describe(), first.frames.describe()));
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

  void find_units() {
    Header primary;
    for (int number = 1;; ++number) {
      input_.check_stop();
      if (Shape shape = image_shape(); !shape.empty()) {
        FitsUnit& unit =
            units_.emplace_back(FitsUnit{.number = number, .shape = std::move(shape), .header = read_header()});
        check(fits_get_img_type(file_.get(), &unit.bits, &status_));
        inherit(unit.header, primary);
      } else if (number == 1) {
        primary = read_header();
      }
      const Index after = bytes_after_unit();
      // Some cameras leave a few bytes after a primary image.
      if (after == 0 || (number == 1 && !units_.empty() && !is_followed_by_extension(after))) break;
      if (after % fits_block_bytes != 0) throw input_.cut_off("it ends inside a block");
      // Blocks of padding at the end are allowed, and read as the end of the file.
      int status = 0;
      if (fits_movrel_hdu(file_.get(), 1, nullptr, &status) == END_OF_FILE) break;
      check(status);
    }
  }

  bool is_followed_by_extension(Index bytes_after) {
    if (bytes_after < fits_block_bytes) {
      // cfitsio reads only whole blocks.
      std::string start(8, ' ');
      std::ifstream(input_.path, std::ios::binary)
          .seekg(-bytes_after, std::ios::end)
          .read(start.data(), std::ssize(start));
      return start == "XTENSION";
    }
    int status = 0;
    const bool follows = fits_movrel_hdu(file_.get(), 1, nullptr, &status) != END_OF_FILE && status != UNKNOWN_REC;
    go_to(units_.front());
    return follows;
  }

  void read_values(const Array& array, Index start, Index count, std::byte* out) {
    constexpr Index piece_values = 1 << 20;
    const ElementType type = frames_.type;
    float nan32 = NAN;
    double nan64 = NAN;
    void* const nan = type.bytes == 4 ? static_cast<void*>(&nan32) : &nan64;
    for (Index done = 0; done < count; done += piece_values) {
      input_.check_stop();
      const Index length = std::min(piece_values, count - done);
      std::byte* const piece = out + done * type.bytes;
      int any_blank = 0;
      go_to(*array.unit);
      check(fits_read_img(file_.get(), datatype_of(type), start + done + 1, length, array.has_blanks ? nan : nullptr,
                          piece, &any_blank, &status_));
      for (const FitsUnit* mask : array.masks) {
        for_each_marked(*mask, bad_bits(*mask, *array.unit), start + done, length,
                        [&](Index i) { std::memcpy(piece + i * type.bytes, nan, type.bytes); });
      }
    }
  }

  // Calls `visit` with the index, from 0, of each value of a range that the mask marks. A mask with fewer axes than
  // its image is repeated.
  template <class Visit>
  void for_each_marked(const FitsUnit& mask, std::uint64_t bits, Index start, Index count, Visit visit) {
    go_to(mask);
    const Index period = count_of(mask.shape);
    for (Index done = 0; done < count;) {
      const Index offset = (start + done) % period;
      const Index length = std::min(count - done, period - offset);
      auto* const flags = mask_values_.reserve<double>(Where::host, length);
      int any_blank = 0;
      check(fits_read_img(file_.get(), TDOUBLE, offset + 1, length, nullptr, flags, &any_blank, &status_));
      for (Index i = 0; i < length; ++i) {
        const bool whole = mask.bits > 0 && std::abs(flags[i]) < 0x1p63;
        if (whole ? (static_cast<Index>(flags[i]) & bits) != 0 : flags[i] != 0) visit(done + i);
      }
      done += length;
    }
  }

  // Reads the planes of one colour image, and puts each point's channels together.
  void read_planar(const Array& array, Index start, std::byte* out) {
    const Index points = frames_.rows * frames_.columns;
    std::byte* const plane = plane_.reserve(Where::host, points * frames_.type.bytes);
    for (Index channel = 0; channel < frames_.channels; ++channel) {
      read_values(array, start + channel * points, points, plane);
      with_type(frames_.type, [&]<class T>(T) {
        for (Index i = 0; i < points; ++i)
          reinterpret_cast<T*>(out)[i * frames_.channels + channel] = reinterpret_cast<const T*>(plane)[i];
      });
    }
  }

  InputFile input_;
  std::unique_ptr<fitsfile, Closer> file_;
  int status_ = 0;
  std::vector<FitsUnit> units_;
  std::vector<Array> arrays_;
  Frames frames_;
  Scratch plane_;
  Scratch mask_values_;
};

}  // namespace

std::unique_ptr<FrameReader> open_fits(const InputFile& input) { return std::make_unique<FitsReader>(input); }

}  // namespace warpscope::stack
