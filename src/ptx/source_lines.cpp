#include "ptx/source_lines.hpp"

#include <fmt/format.h>

#include "ptx/constants.hpp"

namespace warpscope::ptx {

// .loc 2 145 4, function_name $L__info_string2, inlined_at 1 27 2
int SourceLineReader::read_location() {
  const Position position = read_position();
  int inlined_at = none;
  if (lexer_.accept(",")) {
    lexer_.expect("function_name");
    if (!lexer_.accept(".debug_str")) lexer_.expect(Token::Kind::name, "a label");
    read_offset(lexer_);
    lexer_.expect(",");
    lexer_.expect("inlined_at");
    // The call may itself have been inlined, in several places. The most recent .loc for it says which is meant.
    const Position call = read_position();
    const auto found = latest_.find(call);
    inlined_at = found != latest_.end() ? found->second : index_of(call, none);
  }
  return latest_[position] = index_of(position, inlined_at);
}

// .file 1 "main.cu", and then perhaps its time and its size.
void SourceLineReader::read_file() {
  File& file = read_file_number();
  if (file.is_named) lexer_.fail("two files have the same number");
  file.is_named = true;
  module_.files[file.index] = lexer_.expect_string();
  while (lexer_.accept(",")) lexer_.expect(Token::Kind::number, "a number");
}

void SourceLineReader::finish() const {
  for (const auto& [number, file] : files_) {
    if (!file.is_named) fail_at(file.first_use, fmt::format("no .file directive has the number {}", number));
  }
}

SourceLineReader::File& SourceLineReader::read_file_number() {
  const int number = read_int(lexer_, "a file's number");
  const auto [entry, is_new] = files_.try_emplace(number, File{static_cast<int>(files_.size()), lexer_.line()});
  if (is_new) {
    lexer_.count_item();
    module_.files.emplace_back();
  }
  return entry->second;
}

SourceLineReader::Position SourceLineReader::read_position() {
  return {read_file_number().index, read_int(lexer_, "a line number"), read_int(lexer_, "a column")};
}

int SourceLineReader::index_of(const Position& position, int inlined_at) {
  const auto [entry, is_new] = locations_.try_emplace({position, inlined_at}, static_cast<int>(locations_.size()));
  if (is_new) {
    lexer_.count_item();
    module_.locations.push_back({position[0], position[1], position[2], inlined_at});
  }
  return entry->second;
}

}  // namespace warpscope::ptx
