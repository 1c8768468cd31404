#include "core/files/csv.hpp"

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

}  // namespace warpscope
