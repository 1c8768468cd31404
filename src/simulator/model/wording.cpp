#include "simulator/model/wording.hpp"

#include <fmt/format.h>

#include <cctype>

namespace warpscope::simulator {
namespace {

std::string coordinates_text(Extent extent, std::int64_t index) {
  const auto [x, y, z] = extent.coordinates(index);
  if (extent.z > 1) return fmt::format("({}, {}, {})", x, y, z);
  return extent.y > 1 ? fmt::format("({}, {})", x, y) : fmt::to_string(x);
}

}  // namespace

std::string thread_name(Extent grid, Extent block, std::int64_t block_index, int thread) {
  return fmt::format("thread {} of block {}", coordinates_text(block, thread), coordinates_text(grid, block_index));
}

std::string counted(std::int64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace warpscope::simulator
