#include "workloads/life/runs/decompositions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "workloads/life/model/strip_shape.hpp"

namespace warpscope::life {
namespace {

constexpr std::int64_t warps_a_block = strip_threads / warp_threads;
constexpr std::int64_t tile_word_cells = 64;

Size inside(Size tile, std::int64_t halo) { return {tile.width - 2 * halo, tile.height - 2 * halo}; }
Size count_of(Size board, Size piece) {
  return {divide_up(board.width, piece.width), divide_up(board.height, piece.height)};
}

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
    // The threads go over the tile a block's width and height at a time.
    const Point in_tile{cell.x - staged.x, cell.y - staged.y};
    Region warp_part =
        cell_round(in_tile, {std::min(threads.width, warp_threads), divide_up(warp_threads, threads.width)});
    warp_part.x += staged.x;
    warp_part.y += staged.y;
    return Owner{{cell.x / written.width, cell.y / written.height},
                 Point{in_tile.x % threads.width, in_tile.y % threads.height},
                 part,
                 intersect(warp_part, part),
                 staged};
  };
  const Size blocks = count_of(board, written);
  return {.items = {0, 0, board.width, board.height},
          .summary =
              fmt::format("{}×{} blocks of {}×{} threads; tiles of {}×{} with a halo of {}", format_count(blocks.width),
                          format_count(blocks.height), threads.width, threads.height, tile.width, tile.height, depth),
          .owner = owner,
          .shared_row_bytes = tile.width};
}

Decomposition in_blocks_with_halo(Size board, Size threads, int halo) {
  Decomposition result = in_blocks(board, threads);
  result.summary += fmt::format("; a halo of {}", halo);
  result.shared_row_bytes = threads.width + std::int64_t{2} * halo;
  result.owner = [halo, without = std::move(result.owner)](Point cell) {
    Owner owner = without(cell);
    owner.tile = with_halo(owner.block_part, halo, halo);
    return owner;
  };
  return result;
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

Size RegisterTiles::written() const { return {(lanes - 1) * tile_word_cells, threads / lanes * rows - 2 * depth}; }

Size RegisterTiles::count() const { return count_of(board, written()); }

std::optional<RegisterTiles> fit_in_registers(Size board, int multiprocessors) {
  // As threads, and rows for each. More threads hide more latency, but also swap more rows.
  constexpr std::pair<int, int> sizes[] = {{256, 4}, {256, 6}, {512, 4}, {512, 6}, {512, 8}, {512, 10}, {512, 12}};
  for (const auto& [threads, rows] : sizes) {
    for (const int lanes : {4, 8}) {
      const RegisterTiles tiles{board, deepest_tile, threads, lanes, rows};
      if (tiles.count().width * tiles.count().height <= multiprocessors) return tiles;
    }
  }
  return std::nullopt;
}

Decomposition in_register_tiles(const RegisterTiles& tiles) {
  const Region all{0, 0, tiles.board.width, tiles.board.height};
  const auto owner = [=](Point cell) {
    const Size written = tiles.written();
    const Region part = intersect(cell_round(cell, written), all);
    const std::int64_t top = part.y - tiles.depth;
    const std::int64_t thread = (cell.y - top) / tiles.rows * tiles.lanes + (cell.x - part.x) / tile_word_cells;
    const std::int64_t warp_rows = warp_threads / tiles.lanes * tiles.rows;
    return Owner{{cell.y / written.height * tiles.count().width + cell.x / written.width, 0},
                 Point{thread, 0},
                 part,
                 intersect({part.x, top + thread / warp_threads * warp_rows, part.width, warp_rows}, part),
                 with_halo(part, deepest_tile, tiles.depth)};
  };
  return {.items = all,
          .summary = fmt::format("{} blocks of {} threads, each with {}×{} cells and a halo of {} in registers",
                                 format_count(tiles.count().width * tiles.count().height), tiles.threads,
                                 tiles.written().width, tiles.written().height, tiles.depth),
          .owner = owner};
}

Decomposition in_columns_of_words(Size board, std::int64_t word_cells, std::int64_t band_rows) {
  const Region all{0, 0, board.width, board.height};
  const Size count = count_of(board, {word_cells, band_rows});
  const auto owner = [=](Point cell) {
    const std::int64_t band = cell.y / band_rows;
    const std::int64_t slot = band * count.width + cell.x / word_cells;
    // The part of this band that belongs to the cell's warp or block, of so many threads.
    const auto share = [&](std::int64_t threads) {
      const std::int64_t first_word = slot / threads * threads - band * count.width;
      return intersect({first_word * word_cells, band * band_rows, threads * word_cells, band_rows}, all);
    };
    return Owner{{slot / strip_threads, 0}, Point{slot % strip_threads, 0}, share(strip_threads), share(warp_threads)};
  };
  return {.items = all,
          .summary = fmt::format("{} blocks of {} threads, each thread with {}×{} cells",
                                 format_count(divide_up(count.width * count.height, strip_threads)), strip_threads,
                                 word_cells, format_count(band_rows)),
          .owner = owner};
}

}  // namespace warpscope::life
