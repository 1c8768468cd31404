#include "workloads/life/runs/decompositions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "workloads/life/model/strip_shape.hpp"

namespace warpscope::life {
namespace {

constexpr std::int64_t warps_a_block = strip_threads / warp_threads;

Size inside(Size tile, std::int64_t halo) { return {tile.width - 2 * halo, tile.height - 2 * halo}; }
Size count_of(Size board, Size piece) {
  return {divide_up(board.width, piece.width), divide_up(board.height, piece.height)};
}
double area(Size size) { return static_cast<double>(size.width) * static_cast<double>(size.height); }

Region with_halo(const Region& region, std::int64_t across, std::int64_t down) {
  return {region.x - across, region.y - down, region.width + 2 * across, region.height + 2 * down};
}

}  // namespace

Decomposition in_tiles(Size board, Size threads, Size tile, int depth) {
  const Size written = inside(tile, depth);
  const auto owner = [=](Point cell) {
    const Region part = cell_round(cell, written);
    const Region staged =
        intersect(with_halo(part, depth, depth), with_halo({0, 0, board.width, board.height}, depth, depth));
    // A thread takes a range of the tile's rows, in columns that are one block's width apart.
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

Cost wide_tile_cost(Size board, Size threads, int range) {
  const double side = 2.0 * range + 1;
  const double staged = area(inside(threads, -range)) / area(threads);
  return {2 * area(board), area(board) * (2 * staged + side * (6 + side / 16) + 6),
          "A cell is a byte read and a byte written, and the caches serve the halo. Staging a cell takes 2 operations, "
          "a row of the neighbourhood 6 and 2 for each further word, and the rule 6."};
}

std::int64_t Strips::warps() const {
  return divide_up(divide_up(board.height, band_rows) * (words() + 2) - 2, strip_words);
}

std::int64_t Strips::blocks() const { return divide_up(warps(), warps_a_block); }

Strips cut_into_strips(Strips strips, int batch, int multiprocessors, int resident_blocks) {
  double least_time = HUGE_VAL;
  for (int blocks = 1; blocks <= resident_blocks; ++blocks) {
    const std::int64_t lanes = std::int64_t{multiprocessors} * blocks * warps_a_block * strip_words + 2;
    const std::int64_t bands = std::max<std::int64_t>(lanes / (strips.words() + 2), 1);
    const std::int64_t band_rows = round_up(divide_up(strips.board.height, bands), batch);
    // More warps hide more latency, but each warp spends about `depth` rows on filling its pipeline.
    constexpr double waits = 0.25;
    const double time = (blocks + waits) * static_cast<double>(band_rows + strips.depth);
    if (time >= least_time) continue;
    least_time = time;
    strips.band_rows = band_rows;
  }
  return strips;
}

Decomposition in_strips(const Strips& strips) {
  const auto owner = [=](Point cell) {
    const std::int64_t word_cells = strips.word_cells;
    const std::int64_t band = cell.y / strips.band_rows;
    const std::int64_t band_start = band * (strips.words() + 2);
    const std::int64_t slot = band_start + cell.x / word_cells;
    // The part of this band that belongs to the group of `words` words (a warp's or a block's) that has the cell.
    const auto share = [&](std::int64_t words) {
      return intersect({(slot / words * words - band_start) * word_cells, band * strips.band_rows, words * word_cells,
                        strips.band_rows},
                       {0, 0, strips.board.width, strips.board.height});
    };
    const std::int64_t warp = slot / strip_words;
    const Region block_part = share(warps_a_block * strip_words);
    return Owner{{warp / warps_a_block, 0},
                 Point{warp % warps_a_block * warp_threads + slot % strip_words + 1, 0},
                 block_part,
                 share(strip_words),
                 with_halo(block_part, word_cells, strips.depth)};
  };
  return {.items = {0, 0, strips.board.width, strips.board.height},
          .summary =
              fmt::format("{} blocks of {} warps, along bands of {} rows with a halo of {}",
                          format_count(strips.blocks()), warps_a_block, format_count(strips.band_rows), strips.depth),
          .owner = owner};
}

Cost strip_cost(const Strips& strips, int planes, int gates) {
  const std::int64_t lanes = strips.warps() * warp_threads;
  const double words_read = area({lanes, strips.band_rows + std::int64_t{2} * strips.depth});
  const double words_written = area({strips.words(), strips.board.height});
  const int parts = strips.word_cells / 32;
  return {4 * parts * planes * (words_read + words_written) / strips.depth,
          (parts * gates + 2) * area({lanes, strips.band_rows + strips.depth}),
          fmt::format("A word of {} cells is read and written once in {} generations. Under this rule each generation "
                      "takes {} LOP3 and 2 shifts, in the halo too.",
                      strips.word_cells, strips.depth, parts * gates)};
}

}  // namespace warpscope::life
