#include "workloads/life/io/credits.hpp"

#include "core/text.hpp"

namespace warpscope::life {

Credits credits_of(const Pattern& pattern) {
  Credits credits;
  for (const std::string_view line : pattern.comments) {
    // A single letter after the # gives the line's kind, as in "#N Acorn". In "#Note", the N is part of the text.
    const bool has_kind = line.size() == 2 || (line.size() > 2 && (line[2] == ' ' || line[2] == '\t'));
    const char kind = has_kind ? line[1] : ' ';
    std::string_view text = line.substr(has_kind ? 2 : 1);
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (kind == 'N' && credits.name.empty()) {
      credits.name = trim(text);
    } else if (kind == 'O' && credits.author.empty()) {
      credits.author = trim(text);
    } else if (kind != 'P' && kind != 'R') {  // these two hold a place that Golly ignores
      credits.comments.emplace_back(text);
    }
  }
  return credits;
}

}  // namespace warpscope::life
