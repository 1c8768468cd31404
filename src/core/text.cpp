#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>

namespace warpscope {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  text = trim(text);
  Number value{};
  const char* const begin = std::to_address(text.begin());
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

std::string three_digits(double value) {
  int decimals = 2;
  if (value >= 9.995) decimals = 1;
  if (value >= 99.95) decimals = 0;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string in_largest_unit(double value, double base, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= base - 0.5 && unit + 1 != units.end(); ++unit) value /= base;
  return std::string(trim(fmt::format("{} {}", three_digits(value), *unit)));
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string one_line(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", one_line(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_number<std::int64_t>(text); }

std::optional<double> parse_real(std::string_view text) {
  const auto value = parse_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string format_count(std::int64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string format_prefixed(double value) { return in_largest_unit(value, 1000, {"", "k", "M", "G", "T", "P"}); }

std::string format_duration(double seconds) { return in_largest_unit(seconds * 1e9, 1000, {"ns", "µs", "ms", "s"}); }

std::string format_bytes(double bytes) {
  return in_largest_unit(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::string format_ratio(double ratio) {
  if (ratio > 0 && ratio < 1e-4)
    return fmt::format("{:.{}f}×", ratio, 1 - static_cast<int>(std::floor(std::log10(ratio))));
  return (ratio < 0.1 ? fmt::format("{:.2g}", ratio) : three_digits(ratio)) + "×";
}

}  // namespace warpscope
