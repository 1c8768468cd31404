#include "core/files/file_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

// A key whose plain string order is the natural order of the names. Each number loses its leading zeros and gets its
// digit count in front, so that a shorter number sorts before a longer one.
std::string natural_key(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  std::string key;
  while (!name.empty()) {
    const std::size_t length = std::min(name.find_first_not_of(digits), name.size());
    const std::string_view part = name.substr(0, std::max<std::size_t>(length, 1));
    const std::string_view number = part.substr(std::min(part.find_first_not_of('0'), part.size()));
    key += length == 0 ? lower_case(part) : fmt::format("{:04}{}", number.size(), number);
    name.remove_prefix(part.size());
  }
  return key;
}

}  // namespace

bool in_natural_order(std::string_view a, std::string_view b) {
  return std::pair(natural_key(a), a) < std::pair(natural_key(b), b);
}

std::filesystem::path unused_name(const std::filesystem::path& stem, std::string_view extension) {
  std::string name = fmt::format("{}{}", stem.string(), extension);
  for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(name)); ++number)
    name = fmt::format("{}-{}{}", stem.string(), number, extension);
  return name;
}

}  // namespace warpscope
