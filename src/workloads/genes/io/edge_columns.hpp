#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace warpscope::genes {

// Where the parts of an edge are in a line of a network file.
struct EdgeColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  // With no column for it, the type is `implied_type` if there is one, and else the weight's sign.
  std::optional<std::size_t> type = 2;
  std::optional<std::size_t> weight = 3;
  std::size_t count = 4;

  std::string_view implied_type;  // by a heading such as "Repressor"
  int genes_named = 0;            // how many of the source and the target the headings identify
  bool weight_named = false;
};

// Returns the columns if the line is a header. If the headings identify only one of the two genes, the other is in the
// likeliest column that is left. If they identify neither, the source comes first.
std::optional<EdgeColumns> columns_named_by(std::span<const std::string_view> headings);

}  // namespace warpscope::genes
