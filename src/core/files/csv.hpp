#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace warpscope {

// Formats text as one CSV cell, in quotes if it needs them. Text that a spreadsheet would run as a formula gets an
// apostrophe in front.
std::string csv_text(std::string_view text);

// Removes the apostrophe that csv_text() added, from a cell that has been read back.
std::string_view without_apostrophe(std::string_view cell);

using TextSink = std::function<void(std::string_view)>;

// Appends a row's cells, without a line end, to the text. It is called on every core at once.
using RowFormatter = std::function<void(std::int64_t row, fmt::memory_buffer& text)>;

// Gives the rows to `sink` in order, many at a time. `columns` only serves to share out the work.
void write_rows(const TextSink& sink, std::int64_t rows, std::int64_t columns, const RowFormatter& format_row);

// Writes a table, whole or not at all. `header` is its first line, without a line end.
void write_table(const std::filesystem::path& path, std::string_view header, std::int64_t rows,
                 const RowFormatter& format_row);

}  // namespace warpscope
