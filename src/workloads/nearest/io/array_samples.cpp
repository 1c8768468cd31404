#include "workloads/nearest/io/array_samples.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>
#include <optional>
#include <ranges>

#include "core/files/npy.hpp"
#include "workloads/nearest/io/sample_checks.hpp"

namespace warpscope::nearest {
namespace {

using Kind = ElementType::Kind;
using Decoder = double (*)(const std::byte*);

template <class Number>
double decode(const std::byte* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return static_cast<double>(number);
}

double decode_half(const std::byte* bytes) {
  const auto bits = static_cast<int>(decode<std::uint16_t>(bytes));
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  if (exponent == 31) return fraction == 0 ? HUGE_VAL : std::nan("");
  const double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 == 0 ? magnitude : -magnitude;
}

// The function that decodes one coordinate of this kind and size, or null if the type is not supported.
Decoder decoder_of(Kind kind, int bytes) {
  if (kind == Kind::boolean) return nullptr;
  if (kind == Kind::real || kind == Kind::complex) {
    switch (bytes) {
      case 2: return decode_half;
      case 4: return decode<float>;
      case 8: return decode<double>;
      default: return nullptr;
    }
  }
  const bool has_sign = kind == Kind::integer;
  switch (bytes) {
    case 1: return has_sign ? decode<std::int8_t> : decode<std::uint8_t>;
    case 2: return has_sign ? decode<std::int16_t> : decode<std::uint16_t>;
    case 4: return has_sign ? decode<std::int32_t> : decode<std::uint32_t>;
    case 8: return has_sign ? decode<std::int64_t> : decode<std::uint64_t>;
    default: return nullptr;
  }
}

// Turns an element's index in C order, with the last index fastest, into its index in the file.
std::int64_t place_in_file(const NpyHeader& header, std::int64_t element) {
  if (!header.fortran_order) return element;
  std::int64_t place = 0;
  for (const std::int64_t length : std::views::reverse(header.shape)) {
    place = place * length + element % length;
    element /= length;
  }
  return place;
}

bool is_complex(const NpyHeader& header) { return header.type.kind == Kind::complex; }

// An array in memory. Elements are counted in C order.
class Elements {
 public:
  Elements(const std::filesystem::path& path, const NpyHeader& header)
      : header_(header), decoder_(decoder_of(header.type.kind, header.type.bytes / (is_complex(header) ? 2 : 1))) {
    if (decoder_ == nullptr)
      throw file_refusal(path, fmt::format("its type is {}; save it as float64", name_of(header.type)));
    data_.resize(header.count() * header.type.bytes);
    read_npy_elements(path, header, 0, header.count(), data_.data());
  }

  [[nodiscard]] double real(std::int64_t element) const { return decoder_(bytes_of(element)); }
  [[nodiscard]] double imaginary(std::int64_t element) const {
    return is_complex(header_) ? decoder_(bytes_of(element) + header_.type.bytes / 2) : 0;
  }

 private:
  [[nodiscard]] const std::byte* bytes_of(std::int64_t element) const {
    return data_.data() + place_in_file(header_, element) * header_.type.bytes;
  }

  const NpyHeader& header_;
  Decoder decoder_;
  std::vector<std::byte> data_;
};

// Where an array keeps a sample's coordinates.
struct Layout {
  enum Axis { none, first, last };  // `none` is for the two parts of a complex number

  Axis axis = none;
  std::int64_t coordinates = 1;  // the length of that axis
};

// The layout that the shape suggests for real numbers. BART puts kx, ky and kz along the first axis.
std::optional<Layout> layout_by_shape(const std::vector<std::int64_t>& shape) {
  if (shape.empty()) return std::nullopt;
  if (shape.back() == 2) return Layout{Layout::last, 2};
  if (shape.size() == 1) return std::nullopt;
  if (shape.front() == 3) return Layout{Layout::first, 3};
  if (shape.back() == 3) return Layout{Layout::last, 3};
  return std::nullopt;
}

std::string shape_text(const NpyHeader& header) {
  return fmt::format("its shape is ({}{})", fmt::join(header.shape, ","), header.shape.size() == 1 ? "," : "");
}

BadInput wrong_shape(const std::filesystem::path& path, const NpyHeader& header) {
  const bool transposed = header.shape.size() > 1 && header.shape.front() == 2;
  return file_refusal(
      path, fmt::format("{}, and samples have the shape (...,2), or BART's (3,...), or are x + iy; {}",
                        shape_text(header), transposed ? "move the first axis to the end" : "save x and y alone"));
}

// BART stores real coordinates as complex numbers, so a complex array with no imaginary part is read as a real one if
// its shape allows. An array of shape (3,...,2) holds three shots, unless the third is all zeros and so is BART's kz.
Layout layout_of(const std::filesystem::path& path, const NpyHeader& header, const Elements& elements) {
  const std::vector<std::int64_t>& shape = header.shape;
  const auto all = std::views::iota(std::int64_t{0}, header.count());
  if (is_complex(header)) {
    const auto is_real = [&](std::int64_t element) { return elements.imaginary(element) == 0; };
    if (shape.size() < 2 || !std::ranges::all_of(all, is_real)) return {};
    if (shape.front() == 3) return {Layout::first, 3};
    if (shape.front() == 2 && !layout_by_shape(shape)) throw wrong_shape(path, header);
  } else if (shape.size() > 2 && shape.front() == 3) {
    const auto is_zero = [&](std::int64_t element) { return elements.real(element) == 0; };
    if (std::ranges::all_of(all | std::views::drop(header.count() / 3 * 2), is_zero)) return {Layout::first, 3};
  }
  return layout_by_shape(shape).value_or(Layout{});
}

// Refuses what the header alone shows to be wrong, before any data is read.
void check_header(const std::filesystem::path& path, const NpyHeader& header) {
  const std::optional<Layout> layout = layout_by_shape(header.shape);
  if (!layout && !is_complex(header)) throw wrong_shape(path, header);
  if (header.count() / layout.value_or(Layout{}).coordinates > most_samples) throw too_many_samples(path);
}

// Fills in the samples, and returns the range of their kz.
KzRange take_samples(const std::filesystem::path& path, const Elements& elements, Layout layout, Samples& samples) {
  KzRange range;
  for (std::int64_t i = 0; i < std::ssize(samples); ++i) {
    const auto coordinate = [&](std::int64_t which) {
      const std::int64_t element =
          layout.axis == Layout::first ? which * std::ssize(samples) + i : i * layout.coordinates + which;
      const double value = layout.axis == Layout::none && which == 1 ? elements.imaginary(i) : elements.real(element);
      if (std::isfinite(value)) return value;
      throw file_refusal(
          path, fmt::format("sample {} has {}; mend it, or delete it", i, std::isnan(value) ? "a NaN" : "an Inf"));
    };
    samples[i] = {coordinate(0), coordinate(1)};
    if (layout.coordinates == 3) range.include(coordinate(2));
  }
  return range;
}

}  // namespace

Trajectory read_array_samples(const std::filesystem::path& path) {
  const NpyHeader header = read_npy_header(path);
  if (header.count() == 0) return {};
  check_header(path, header);
  const Elements elements(path, header);
  Layout layout = layout_of(path, header, elements);
  if (header.count() / layout.coordinates > most_samples) throw too_many_samples(path);

  Trajectory result{Samples(header.count() / layout.coordinates), header.shape};
  KzRange kz = take_samples(path, elements, layout, result.samples);
  if (layout.axis == Layout::first && header.shape.back() == 3 && !kz.is_flat(result.samples)) {
    layout.axis = Layout::last;  // three shots of triples
    kz = take_samples(path, elements, layout, result.samples);
  }
  if (!kz.is_flat(result.samples)) throw kz.refusal(path, shape_text(header) + ", and kz");

  if (layout.axis == Layout::last) result.shape.pop_back();
  if (layout.axis == Layout::first) {
    result.shape.erase(result.shape.begin());
    result.notes.emplace_back("the first axis is read as kx, ky and kz, as in BART");
  }
  return result;
}

bool array_holds_samples(const std::filesystem::path& path) {
  const NpyHeader header = read_npy_header(path);
  return is_complex(header) || (!header.shape.empty() && header.shape.back() == 2);
}

}  // namespace warpscope::nearest
