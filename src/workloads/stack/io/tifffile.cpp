#include <nlohmann/json.hpp>

#include "workloads/stack/io/tiff_descriptions.hpp"

namespace warpscope::stack {
namespace {

// Q and I are axes of no stated meaning.
FileAxis::Role role_of_letter(char letter) {
  if (letter == 'Z' || letter == 'Q' || letter == 'I') return FileAxis::Role::slice;
  return letter == 'T' ? FileAxis::Role::time : FileAxis::Role::channel;
}

}  // namespace

// The text is like {"shape": [3, 5, 480, 640], "axes": "TZYX"}, but often has no axes.
std::optional<ImageOrder> tifffile_order(std::string_view text, const Frames& pages, const InputFile& input) {
  if (!text.starts_with("{\"") || input.grouping == Grouping::frames) return std::nullopt;
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object() || !json.contains("shape") || !json["shape"].is_array()) return std::nullopt;
  const std::string letters = json.contains("axes") && json["axes"].is_string() ? json["axes"].get<std::string>() : "";

  // The first axes count the pages, and the others are those of a page.
  std::vector<FileAxis> axes;
  Index count = 1;
  int unnamed = 0;
  for (std::size_t i = 0; i < json["shape"].size() && count < pages.count; ++i) {
    const nlohmann::json& entry = json["shape"][i];
    const Index length = entry.is_number_integer() ? entry.get<Index>() : 0;
    if (length < 1 || length > pages.count) return std::nullopt;
    const FileAxis::Role role = role_of_letter(i < letters.size() ? letters[i] : 'Q');
    if (role == FileAxis::Role::slice && length > 1) ++unnamed;
    axes.push_back({role, length});
    count *= length;
  }
  if (count != pages.count) return std::nullopt;
  if (unnamed > 1 && input.grouping == Grouping::automatic) {
    throw input.error(
        "its pages form an array of several axes, and it does not say which is z; save it with its axes named, "
        "as in ZCYX, or give --planes frames to stack them all together");
  }
  return ImageOrder(axes);
}

}  // namespace warpscope::stack
