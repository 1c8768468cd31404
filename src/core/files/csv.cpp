#include "core/files/csv.hpp"

#include <algorithm>
#include <memory>

#include "core/files/output_file.hpp"
#include "core/host.hpp"
#include "core/integers.hpp"

namespace warpscope {
namespace {

// Leading apostrophes are skipped. So the text '=1 gets a second apostrophe, and still has its first when it is read
// back.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell = looks_like_formula(text) ? "'" : "";
  for (const char character : text) cell.append(character == '"' ? 2 : 1, character);
  return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string_view without_apostrophe(std::string_view cell) {
  return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

void write_rows(const TextSink& sink, std::int64_t rows, std::int64_t columns, const RowFormatter& format_row) {
  constexpr std::int64_t cells_a_piece = 1 << 15;
  const std::int64_t rows_a_piece = divide_up(cells_a_piece, columns);
  parallel_in_order(divide_up(rows, rows_a_piece), [&](std::int64_t piece) {
    const auto text = std::make_shared<fmt::memory_buffer>();
    for (std::int64_t row = piece * rows_a_piece; row < std::min(rows, (piece + 1) * rows_a_piece); ++row) {
      format_row(row, *text);
      text->push_back('\n');
    }
    return [&sink, text] { sink({text->data(), text->size()}); };
  });
}

void write_table(const std::filesystem::path& path, std::string_view header, std::int64_t rows,
                 const RowFormatter& format_row) {
  OutputFile file(path);
  file.write(fmt::format("{}\n", header));
  write_rows(std::bind_front(&OutputFile::write, &file), rows, std::ranges::count(header, ',') + 1, format_row);
  file.commit();
}

}  // namespace warpscope
