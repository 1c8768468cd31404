#include "workloads/life/divisions.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace warpscope::life {
namespace {

constexpr std::int64_t word_cells = 64;

Size inside(Size tile, std::int64_t halo) { return {tile.width - 2 * halo, tile.height - 2 * halo}; }
Size count_of(Size board, Size piece) {
  return {divide_up(board.width, piece.width), divide_up(board.height, piece.height)};
}
double area(Size size) { return static_cast<double>(size.width) * static_cast<double>(size.height); }

Region with_halo(const Region& region, std::int64_t across, std::int64_t down) {
  return {region.x - across, region.y - down, region.width + 2 * across, region.height + 2 * down};
}

}  // namespace

Division in_tiles(Size board, Size threads, Size tile, int depth) {
  const Size written = inside(tile, depth);
  const auto owner = [=](Point cell) {
    const Region part = cell_round(cell, written);
    const Region staged =
        intersect(with_halo(part, depth, depth), with_halo({0, 0, board.width, board.height}, depth, depth));
    // A thread takes a share of the tile's rows, in every column that is a block's width from its last.
    const std::int64_t share = divide_up(staged.height, threads.height);
    const Point in_tile{cell.x - staged.x, cell.y - staged.y};
    const Size warp{std::min(threads.width, warp_threads), share * divide_up(warp_threads, threads.width)};
    Region warp_part = cell_round(in_tile, warp);
    warp_part.x += staged.x;
    warp_part.y += staged.y;
    return Owner{{cell.x / written.width, cell.y / written.height},
                 Point{in_tile.x % threads.width, in_tile.y / share},
                 part,
                 intersect(warp_part, part),
                 staged};
  };
  const Size blocks = count_of(board, written);
  return {.items = {0, 0, board.width, board.height},
          .summary =
              fmt::format("{}×{} blocks of {}×{} threads; tiles of {}×{} with a halo of {}", format_count(blocks.width),
                          format_count(blocks.height), threads.width, threads.height, tile.width, tile.height, depth),
          .owner = owner};
}

Cost tiled_cost(Size board, Size tile, int depth) {
  const double written = area(inside(tile, depth));
  double computed = 0;
  for (int margin = 1; margin <= depth; ++margin) computed += area(inside(tile, margin));
  const double tiles_a_generation = area(board) / written / depth;
  return {tiles_a_generation * (area(tile) + written), tiles_a_generation * computed * 8,
          fmt::format("A tile is read with its halo and written without, once in {} generations. A cell takes 5 "
                      "additions and 3 operations for the rule, in the halo too.",
                      depth)};
}

Division in_strips(Size board, Size strip, int depth) {
  const Size strips = count_of(board, strip);
  const auto owner = [=](Point cell) {
    const Region part = cell_round(cell, strip);
    return Owner{{cell.y / strip.height * strips.width + cell.x / strip.width, 0},
                 Point{(cell.x - part.x) / word_cells + 1, 0},
                 part,
                 part,
                 with_halo(intersect(part, {0, 0, board.width, board.height}), word_cells, depth)};
  };
  return {.items = {0, 0, board.width, board.height},
          .summary = fmt::format("{} blocks of one warp; strips of {}×{} with a halo of {} rows",
                                 format_count(strips.width * strips.height), format_count(strip.width),
                                 format_count(strip.height), depth),
          .owner = owner};
}

Cost strip_cost(Size board, Size strip, int depth) {
  constexpr double operations_a_word = 20;
  const Size strips = count_of(board, strip);
  const double words_read = area({strips.width * warp_threads, board.height + strips.height * 2 * depth});
  const double words_written = area({divide_up(board.width, word_cells), board.height});
  return {8 * (words_read + words_written) / depth, operations_a_word * words_read,
          fmt::format("A word of 64 cells is read and written once in {} generations. Each generation takes 18 LOP3 "
                      "and 2 shifts, as B3/S23 does, in the halo too.",
                      depth)};
}

}  // namespace warpscope::life
