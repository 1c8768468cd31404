#pragma once

#include "workloads/life/model/bit_logic.hpp"
#include "workloads/life/model/tiles.hpp"

// The kernel of `sparse`; model/tiles.hpp explains the tiles and passes. A warp takes one tile from the list of those
// that are due. The tile and its halo are 96×96 cells, so each lane keeps three rows of three words in registers, and
// gets the rows above and below them by shuffles. The warp then puts the tiles that its changes reach on the next
// pass's list. The lists stay on the device, so one pass follows another without waiting for the host.
namespace warpscope::life {

constexpr int lane_rows = window_side / 32;
constexpr unsigned all_lanes = ~0U;

// Advances the window by one generation. Its outermost cells lack neighbours and come out wrong, and the error moves
// inward by one cell in each generation. The halo is wide enough to keep the error out of the tile.
template <class Logic>
__device__ __forceinline__ void step_window(WindowRow (&own)[lane_rows]) {
  WindowRow rows[lane_rows + 2];
#pragma unroll
  for (int x = 0; x < WindowRow::words; ++x) {
    rows[0].word[x] = __shfl_up_sync(all_lanes, own[lane_rows - 1].word[x], 1);
    rows[lane_rows + 1].word[x] = __shfl_down_sync(all_lanes, own[0].word[x], 1);
  }
#pragma unroll
  for (int y = 0; y < lane_rows; ++y) rows[y + 1] = own[y];

#pragma unroll
  for (int x = 0; x < WindowRow::words; ++x) {
    Logic logic;
#pragma unroll
    for (int y = 0; y < lane_rows + 2; ++y) {
      const unsigned* words = rows[y].word;
      const unsigned next = logic.push(__funnelshift_l(x > 0 ? words[x - 1] : 0, words[x], 1), words[x],
                                       __funnelshift_r(words[x], x + 1 < WindowRow::words ? words[x + 1] : 0, 1));
      if (y >= 2) own[y - 2].word[x] = next;
    }
  }
}

template <class Even, class Odd>
__device__ __forceinline__ void step_tile(const TilePass& pass, TilePlace place, int lane) {
  const Tiles& tiles = pass.tiles;
  const bool at_boundary = tiles.boundary.cuts_window(place);
  const bool wraps = at_boundary && tiles.boundary.edge == Edge::torus;
  const int first_row = lane_rows * lane - tile_halo;

  const unsigned near = lane < 9 ? tiles.find({place.x + lane % 3 - 1, place.y + lane / 3 - 1}) : 0;
  const auto tile = [near](int which) { return __shfl_sync(all_lanes, near, which); };
  WindowRow own[lane_rows];
  WindowRow on_board[lane_rows];
#pragma unroll
  for (int i = 0; i < lane_rows; ++i) {
    const int y = first_row + i;
    const int west = 3 * ((y + tile_side) / tile_side);
    own[i] = tiles.window_row(tile(west), tile(west + 1), tile(west + 2), y & (tile_side - 1), pass.number);
    if (wraps) own[i] = tiles.wrapped_row(place, y, pass.number);
    on_board[i] = at_boundary ? tiles.boundary.mask(place, y) : WindowRow{};
  }

  for (int done = 0; done < pass.depth; ++done) {
    if ((done + pass.parity) % 2 == 0) {
      step_window<Even>(own);
    } else {
      step_window<Odd>(own);
    }
    if (!at_boundary || (wraps && done + 1 < pass.depth)) continue;
#pragma unroll
    for (int i = 0; i < lane_rows * WindowRow::words; ++i) own[i / 3].word[i % 3] &= on_board[i / 3].word[i % 3];
  }

  const unsigned centre = tile(4);
  unsigned reached = 0;
#pragma unroll
  for (int i = 0; i < lane_rows; ++i) {
    const int y = first_row + i;
    if (y >= 0 && y < tile_side) reached |= tiles.store_row(centre, y, own[i].middle(), pass.number, pass.depth);
  }
  for (int distance = 1; distance < 32; distance *= 2) reached |= __shfl_xor_sync(all_lanes, reached, distance);
  if (reached != 0 && lane < Tiles::wakers) tiles.wake(place, reached, lane, pass.number + 1);
}

// Even and Odd are the logics (see bit_logic.hpp) for even and odd generations. They differ only if the background
// flashes: see stored_rule().
template <class Even, class Odd>
__global__ void __launch_bounds__(tile_threads) step_tiles(const TilePass pass) {
  const Tiles& tiles = pass.tiles;
  if (!tiles.may_run(pass.number)) return;
  const unsigned thread = blockIdx.x * tile_threads + threadIdx.x;
  if (thread == 0) tiles.begin_pass(pass.number);
  const unsigned due = tiles.status->due[pass.number % 3];
  for (unsigned i = thread / 32; i < due; i += gridDim.x * (tile_threads / 32)) {
    step_tile<Even, Odd>(pass, TilePlace::of(tiles.keys[tiles.list(pass.number)[i]]), threadIdx.x % 32);
  }
}

}  // namespace warpscope::life
