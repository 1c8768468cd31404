#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpscope {

constexpr std::string_view trim(std::string_view text) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Whether a list such as " one two " has the word. The list must start and end with a space.
constexpr bool is_listed(std::string_view list, std::string_view word) {
  for (std::size_t at = list.find(word, 1); !word.empty() && at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

std::string lower_case(std::string_view text);

// Control characters become '?', so that a user's text cannot break a line or steer a terminal.
std::string one_line(std::string_view text);

// A user's text for an error message: in quotes, and cut if it is long.
std::string quote(std::string_view text);

// These two return nothing unless the whole text, apart from blanks around it, is one finite number.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

std::string format_count(std::int64_t count);  // 12,480
std::string format_prefixed(double value);     // 33.8 T
std::string format_duration(double seconds);   // 3.80 ms
std::string format_bytes(double bytes);        // 1.25 GiB
std::string format_ratio(double ratio);        // 4.20×

}  // namespace warpscope
