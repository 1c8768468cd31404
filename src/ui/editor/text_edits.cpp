#include "ui/editor/text_edits.hpp"

#include "core/text.hpp"
#include "program/active_code.hpp"

namespace warpscope::ui {
namespace {

std::string_view last_line_of(std::string_view text) { return text.substr(text.rfind('\n') + 1); }

std::string_view indent_of(std::string_view line) { return line.substr(0, line.find_first_not_of(" \t")); }

}  // namespace

std::string indent_after(std::string_view before) {
  const std::string_view above = last_line_of(before.substr(0, before.size() - 1));
  std::string indent(indent_of(above));
  if (!trim(program::active_code(above, {})).ends_with('{')) return indent;
  // A level is as deep as the text's first.
  for (std::size_t at = before.find("{\n"); at != std::string_view::npos; at = before.find("{\n", at + 1)) {
    if (const std::string_view level = indent_of(before.substr(at + 2)); !level.empty())
      return indent + std::string(level);
  }
  return indent + "  ";
}

std::size_t excess_indent(std::string_view before) {
  const std::string_view line = last_line_of(before);
  if (trim(line) != "}") return 0;
  const std::string code = program::active_code(before, {});
  int depth = 0;
  for (std::size_t at = code.size(); at-- > 0;) {
    depth += static_cast<int>(code[at] == '}') - static_cast<int>(code[at] == '{');
    if (depth != 0) continue;
    const std::size_t own = indent_of(line).size();
    return own - std::min(own, indent_of(last_line_of(before.substr(0, at + 1))).size());
  }
  return 0;
}

std::vector<std::size_t> find_all(std::string_view text, std::string_view wanted) {
  std::vector<std::size_t> starts;
  if (wanted.empty()) return starts;
  const std::string lowered = lower_case(text);
  const std::string sought = lower_case(wanted);
  for (std::size_t at = lowered.find(sought); at != std::string::npos; at = lowered.find(sought, at + sought.size()))
    starts.push_back(at);
  return starts;
}

}  // namespace warpscope::ui
