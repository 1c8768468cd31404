#include "workloads/nearest/io/table_samples.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/files/skim.hpp"
#include "core/files/table_reader.hpp"
#include "core/text.hpp"
#include "workloads/nearest/io/sample_checks.hpp"

namespace warpscope::nearest {
namespace {

struct Columns {
  std::size_t x = 0;
  std::size_t y = 1;
  std::optional<std::size_t> z;
  std::size_t count = 2;  // in each row of a table that has no named header
};

// The columns named kx and ky, or else x and y. A table with both pairs of names is taken to be about k-space.
std::optional<Columns> named_columns(const Cells& header) {
  const auto column = [&](std::string_view first_choice, std::string_view second_choice) {
    const auto found = find_column(header, {first_choice});
    return found ? found : find_column(header, {second_choice});
  };
  const auto x = column("kx", "x");
  const auto y = column("ky", "y");
  const auto z = find_column(header, {"kx"}) ? find_column(header, {"kz"}) : column("kz", "z");
  return x && y ? std::optional(Columns{*x, *y, z}) : std::nullopt;
}

// The columns under pandas' header for an array of pairs or triples. An empty first cell stands over the rows' index.
std::optional<Columns> numbered_columns(const Cells& row) {
  if (row == Cells{"0", "1"}) return Columns{};
  if (row == Cells{"0", "1", "2"}) return Columns{0, 1, 2, 3};
  if (row == Cells{"", "0", "1"}) return Columns{1, 2, std::nullopt, 3};
  if (row == Cells{"", "0", "1", "2"}) return Columns{1, 2, 3, 4};
  return std::nullopt;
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
  if (table.header().empty() && count != columns.count) {
    if (columns.count != 2) {
      throw table.error(
          fmt::format("this row has {} columns, and the header has {}; mend it, or delete it", count, columns.count));
    }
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
// that is not blank or a comment must be a sample, except perhaps for a header of numbers.
void refuse_long_table(const std::filesystem::path& path, std::int64_t first_line, bool numbered,
                       const std::stop_token& stop) {
  std::int64_t line = 0;
  std::int64_t rows = numbered ? -1 : 0;
  skim_lines(path, stop, [&](std::string_view text) {
    const auto* const first = std::ranges::find_if(
        text, [](char letter) { return letter > ' ' && letter != ',' && letter != ';' && letter != '"'; });
    if (++line >= first_line && first != text.end() && *first != '#' && ++rows > most_samples)
      throw too_many_samples(path);
  });
}

bool is_written_whole(const std::string& cell) { return cell.find_first_of(".,eE") == std::string::npos; }

// pandas writes every float with a point or an exponent, which its header lacks. Among whole numbers a first row of 0,1
// could be either a header or a sample.
void settle_numbered_row(const std::filesystem::path& path, NumberedRow given, bool has_whole_numbers,
                         Trajectory& rest) {
  if (given == NumberedRow::header) return;
  if (given == NumberedRow::sample || rest.samples.empty()) {
    rest.samples.insert(rest.samples.begin(), {0, 1});
  } else if (has_whole_numbers) {
    throw file_refusal(path,
                       "its first row, 0,1, may be a sample or the header that pandas writes; give --header no or "
                       "--header yes, or name the columns x,y");
  } else {
    rest.notes.emplace_back("the first row, 0,1, is read as pandas' header");
  }
}

}  // namespace

Trajectory read_table_samples(const std::filesystem::path& path, NumberedRow numbered_row,
                              const std::stop_token& stop) {
  TableReader table = open_table(path, stop);
  Columns columns = columns_of(table);
  if (!table.next()) return {};
  std::optional<Columns> numbered = table.header().empty() ? numbered_columns(table.cells()) : std::nullopt;
  if (!numbered && table.header().empty() && numbered_row == NumberedRow::header) numbered = Columns{};
  refuse_long_table(path, table.line(), numbered.has_value(), stop);
  columns = numbered.value_or(columns);

  Trajectory result;
  Samples& samples = result.samples;
  KzRange kz;
  bool has_whole_numbers = false;
  for (bool more = !numbered || table.next(); more; more = table.next()) {
    if (std::ssize(samples) == most_samples) throw too_many_samples(path);
    samples.push_back(sample_in_row(table, columns));
    if (columns.z && !table.cell(*columns.z).empty()) kz.include(table.number(*columns.z));
    has_whole_numbers = has_whole_numbers || (numbered && std::ranges::any_of(table.cells(), is_written_whole));
  }
  if (!kz.is_flat(samples)) throw kz.refusal(path, "kz");

  if (numbered && columns.count == 2) settle_numbered_row(path, numbered_row, has_whole_numbers, result);
  if (std::ssize(samples) > most_samples) throw too_many_samples(path);
  result.shape = {std::ssize(samples)};
  return result;
}

bool table_holds_samples(const std::filesystem::path& path) {
  TableReader table = open_table(path, {});
  if (const Cells& header = table.header(); !header.empty()) {
    // A table of time, x and y is not claimed, because it could just as well be a time course for another workload.
    return named_columns(header) && (find_column(header, {"kx"}) || !find_column(header, {"time"}));
  }
  if (!table.next()) return false;
  if (!numbered_columns(table.cells())) sample_in_row(table, {});
  return true;
}

}  // namespace warpscope::nearest
