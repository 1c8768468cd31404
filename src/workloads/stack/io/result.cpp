#include "workloads/stack/io/result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "workloads/stack/io/fits_header.hpp"

namespace warpscope::stack {

Result::Result(const StackProblem& problem)
    : type(problem.result_type()),
      shape(problem.result_shape()),
      planes(problem.cube->planes),
      frames{type, 1, problem.size.height, problem.size.width, problem.channels},
      sorted(problem.operation.sorts()),
      metadata(problem.cube->metadata),
      input_type(problem.type()),
      operation(problem.settings.text("op")),
      depth(problem.layout.depth),
      generation(problem.cube->origin.generation + 1) {
  if (sorted) {
    const std::size_t first = planes.axes().size();
    frames = {type, shape[first], shape[first + 1], shape[first + 2], problem.channels};
  } else if (problem.axis != 0) {
    // The result's rows and columns are not those of the frames.
    metadata.row_order = RowOrder::unknown;
    metadata.pixel_size = {};
    for (Position& position : metadata.positions) {
      std::erase_if(position.header, [](const Card& card) { return is_wcs(card.key) || is_bayer(card.key); });
    }
  }
}

std::string Result::record() const {
  return fmt::format("{}{}, {} frames, generation {}", record_start, operation, depth, generation);
}

void Result::for_each_piece(Index first, Index count, const std::function<void(std::span<char>)>& take) const {
  constexpr Index piece_values = 1 << 20;
  std::vector<char> piece;
  for (const Index end = first + count; first < end; first += piece_values) {
    const Index values = std::min(piece_values, end - first);
    piece.resize(values * type.bytes);
    fetch(first, values, piece.data());
    take(piece);
  }
}

int generation_in(std::string_view record) {
  if (!record.starts_with(record_start)) return 0;
  return static_cast<int>(std::clamp<Index>(parse_integer(record.substr(record.rfind(' '))).value_or(1), 1, 1 << 20));
}

}  // namespace warpscope::stack
