#include "workloads/nearest/io/sample_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>
#include <ranges>

#include "core/files/file_name.hpp"
#include "core/files/npy.hpp"
#include "core/files/skim.hpp"
#include "core/files/table_reader.hpp"
#include "core/text.hpp"

namespace warpscope::nearest {
namespace {

using Kind = ElementType::Kind;
using Decoder = double (*)(const std::byte*);

BadInput refusal(const std::filesystem::path& path, std::string_view cause) {
  return BadInput{fmt::format("{}: {}", path.string(), cause)};
}

std::string too_many() {
  return fmt::format("it has over {} samples, the limit; save fewer", format_count(most_samples));
}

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

bool has_pairs(const NpyHeader& header) {
  return header.type.kind == Kind::complex || (!header.shape.empty() && header.shape.back() == 2);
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

Samples read_array(const std::filesystem::path& path) {
  const NpyHeader header = read_npy_header(path);
  if (header.count() == 0) return {};
  if (!has_pairs(header)) {
    const bool transposed = header.shape.size() > 1 && header.shape.front() == 2;
    throw refusal(path, fmt::format("its shape is ({}{}), and samples have the shape (...,2) or are complex; {}",
                                    fmt::join(header.shape, ","), header.shape.size() == 1 ? "," : "",
                                    transposed ? "move the first axis to the end" : "save x and y alone"));
  }
  const bool complex = header.type.kind == Kind::complex;
  const int bytes = header.type.bytes;
  const Decoder decoder = decoder_of(header.type.kind, complex ? bytes / 2 : bytes);
  if (decoder == nullptr) throw refusal(path, fmt::format("its type is {}; save it as float64", name_of(header.type)));
  const std::int64_t count = complex ? header.count() : header.count() / 2;
  if (count > most_samples) throw refusal(path, too_many());

  std::vector<std::byte> data(header.count() * bytes);
  read_npy_elements(path, header, 0, header.count(), data.data());
  const auto element = [&](std::int64_t index) { return data.data() + place_in_file(header, index) * bytes; };
  Samples samples(count);
  for (std::int64_t i = 0; i < count; ++i) {
    const Sample sample = complex ? Sample{decoder(element(i)), decoder(element(i) + bytes / 2)}
                                  : Sample{decoder(element(2 * i)), decoder(element(2 * i + 1))};
    if (!std::isfinite(sample.x) || !std::isfinite(sample.y)) {
      const bool is_nan = std::isnan(sample.x) || std::isnan(sample.y);
      throw refusal(path, fmt::format("sample {} has {}; mend it, or delete it", i, is_nan ? "a NaN" : "an Inf"));
    }
    samples[i] = sample;
  }
  return samples;
}

struct Columns {
  std::size_t x = 0;
  std::size_t y = 1;
};

// The columns named kx and ky, or else x and y. A table with both pairs of names is taken to be about k-space.
std::optional<Columns> named_columns(const Cells& header) {
  const auto column = [&](std::string_view first_choice, std::string_view second_choice) {
    const auto found = find_column(header, {first_choice});
    return found ? found : find_column(header, {second_choice});
  };
  const auto x = column("kx", "x");
  const auto y = column("ky", "y");
  return x && y ? std::optional(Columns{*x, *y}) : std::nullopt;
}

TableReader open_table(const std::filesystem::path& path, const std::stop_token& stop) {
  return TableReader(TextReader(path, stop), [](const Cells& cells) { return named_columns(cells).has_value(); });
}

Columns columns_of(const TableReader& table) {
  if (table.header().empty()) return {};
  if (const auto columns = named_columns(table.header())) return *columns;
  throw table.error(fmt::format("the header {} does not name both columns; call them x and y, or kx and ky",
                                quote(fmt::to_string(fmt::join(table.header(), ",")))));
}

Sample sample_in_row(const TableReader& table, Columns columns) {
  const std::size_t count = table.cells().size();
  if (table.header().empty() && count != 2) {
    throw table.error(
        fmt::format("this row has {} column{}, and with no header there must be two; keep x and y alone, "
                    "or name them in a header",
                    count, count == 1 ? "" : "s"));
  }
  // A number beyond the header's last column suggests decimal commas in a comma-separated file, which would shift every
  // column.
  if (!table.header().empty() && parse_real(table.cell(table.header_width()))) {
    throw table.error(
        fmt::format("this row has {} columns, and the header has {}; name them all, and write decimal "
                    "points if commas part the columns",
                    count, table.header_width()));
  }
  return {table.number(columns.x), table.number(columns.y)};
}

// Counts lines quickly, to refuse a table with too many samples before it is parsed. From `first_line` on, every line
// that is not blank or a comment must be a sample.
void refuse_long_table(const std::filesystem::path& path, std::int64_t first_line, const std::stop_token& stop) {
  std::int64_t line = 0;
  std::int64_t rows = 0;
  skim_lines(path, stop, [&](std::string_view text) {
    const auto* const first = std::ranges::find_if(
        text, [](char letter) { return letter > ' ' && letter != ',' && letter != ';' && letter != '"'; });
    if (++line >= first_line && first != text.end() && *first != '#' && ++rows > most_samples)
      throw refusal(path, too_many());
  });
}

Samples read_table(const std::filesystem::path& path, const std::stop_token& stop) {
  TableReader table = open_table(path, stop);
  const Columns columns = columns_of(table);
  Samples samples;
  while (table.next()) {
    if (samples.empty()) refuse_long_table(path, table.line(), stop);
    if (std::ssize(samples) == most_samples) throw refusal(path, too_many());
    samples.push_back(sample_in_row(table, columns));
  }
  return samples;
}

}  // namespace

Samples read_samples(const std::filesystem::path& path, const std::stop_token& stop) {
  const std::string extension = extension_of(path);
  for (const char* other : {".npz", ".mat", ".h5", ".cfl", ".xlsx", ".xls", ".ods"}) {
    if (extension == other) throw refusal(path, extension + " files are not read; save the samples as .npy or .csv");
  }
  Samples samples = extension == ".npy" || is_npy(path) ? read_array(path) : read_table(path, stop);
  if (samples.empty()) throw refusal(path, "there are no samples in it; give a file with at least one");
  return samples;
}

bool holds_samples(const std::filesystem::path& path) {
  try {
    if (is_npy(path)) return has_pairs(read_npy_header(path));
    TableReader table = open_table(path, {});
    if (const Cells& header = table.header(); !header.empty()) {
      // A table of time, x and y is not claimed, because it could just as well be a time course for another workload.
      return named_columns(header) && (find_column(header, {"kx"}) || !find_column(header, {"time"}));
    }
    if (!table.next()) return false;
    sample_in_row(table, {});
    return true;
  } catch (const BadInput&) {
    return false;
  }
}

}  // namespace warpscope::nearest
