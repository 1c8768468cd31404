#include "cli/page.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "cli/terminal.hpp"
#include "core/text.hpp"

namespace warpscope::cli {

TextStyle style_of_terminal() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return {};
  return {size.ws_col == 0 ? 80 : std::clamp<std::size_t>(size.ws_col, 60, 120), std::getenv("NO_COLOR") == nullptr};
}

std::string paint(const TextStyle& style, Ink ink, const std::string& text) {
  if (!style.coloured || ink == Ink::plain) return one_line(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), one_line(text));
}

std::string cut_to(std::size_t columns, std::string text) {
  if (columns_of(text) <= columns) return text;
  while (!text.empty() && columns_of(text) >= columns) text.pop_back();
  return text + "…";
}

void Page::heading(const std::string& title) {
  std::string rule;
  for (std::size_t used = columns_of(title) + 4; used < columns(); ++used) rule += "─";
  line();
  line(in(Ink::faint, "── ") + in(Ink::bold, title) + " " + in(Ink::faint, rule));
}

void Page::paragraph(std::size_t indent, const std::string& text, Ink ink) {
  wrap(std::string(indent, ' '), indent, text, ink);
}

void Page::quote(const std::vector<inspect::Place>& places, const std::vector<Ink>& inks) {
  const std::string indent(4, ' ');
  std::size_t name_columns = 0;
  for (const inspect::Place& place : places) name_columns = std::max(name_columns, columns_of(place.name()));
  // A long path gets a line of its own.
  const bool is_beside = name_columns <= columns() / 4;
  const std::string margin = indent + std::string(is_beside ? name_columns + 2 : 2, ' ');
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::string name = places[i].name();
    if (i == 0 || name != places[i - 1].name()) {
      const std::string gap = is_beside ? std::string(name_columns + 2 - columns_of(name), ' ') : '\n' + margin;
      line(fmt::format("{}{}{}{}", indent, in(Ink::cyan, name), gap,
                       in(Ink::bold, cut_to(columns() - margin.size(), places[i].source))));
    }
    wrap(margin + in(Ink::faint, "└ "), margin.size() + 2, places[i].note, inks[i]);
  }
}

void Page::wrap(const std::string& first_margin, std::size_t margin_columns, const std::string& text, Ink ink) {
  std::string margin = first_margin;
  std::string filled;
  const auto flush = [&] {
    line(std::exchange(margin, std::string(margin_columns, ' ')) + in(ink, std::exchange(filled, {})));
  };
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (!filled.empty() && margin_columns + columns_of(filled) + 1 + columns_of(word) > columns()) flush();
    filled += (filled.empty() ? "" : " ") + word;
  }
  if (!filled.empty()) flush();
}

}  // namespace warpscope::cli
