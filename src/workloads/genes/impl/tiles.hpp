#pragma once

// How `tuned` lays out a large network, so that every thread has the same work however uneven the lists are.

#include <cmath>
#include <span>
#include <vector>

#include "core/host_device.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

// The lists of edges, cut into pieces of bounded length. The pieces of a list are interleaved: if there are n, piece i
// has the list's edges i, i + n, i + 2n and so on.
struct Pieces {
  std::vector<int> first;  // each list's first piece, followed by the number of pieces
  std::vector<int> list;   // the list that each piece belongs to

  [[nodiscard]] int count() const { return first.back(); }
};

Pieces cut_into_pieces(const Network& network, int longest);

// An edge in 8 bytes: its piece within the tile, its source, and its weight. The source is counted within a window of
// 2^18 consecutive genes, so that it shares one word with the piece.
struct alignas(8) TileEdge {
  static constexpr int source_bits = 18;
  static constexpr int most_pieces = 1 << (32 - source_bits);

  unsigned place;
  float share;  // the edge's weight divided by the total weight of its piece

  [[nodiscard]] HOST_DEVICE unsigned piece() const { return place >> source_bits; }
  [[nodiscard]] HOST_DEVICE unsigned source() const { return place & ((1U << source_bits) - 1); }
};

// A tile is the work of one block: consecutive pieces, with about the same number of edges in every tile. A tile's
// edges are sorted by their source, so that the 32 levels that a warp loads come from a few cache lines rather than
// from 32.
struct Tiles {
  static constexpr int longest_piece = 1024;

  int windows = 0;
  std::vector<int> first_piece;  // each tile's first piece, followed by the number of pieces
  std::vector<int> first_edge;   // the first edge of each window of each tile, followed by the number of edges
  std::vector<TileEdge> edges;
  std::vector<float> total_weight;  // of each piece

  [[nodiscard]] int count() const { return static_cast<int>(first_piece.size()) - 1; }
};

// Makes a multiple of `multiprocessors` tiles if the network is large enough, each with at most `capacity` pieces.
Tiles make_tiles(const Network& network, const Pieces& pieces, std::span<const float> weights, int multiprocessors,
                 int capacity);

// A term of a piece's sum, in fixed point. Since the edges are sorted by source, a piece's terms come from threads all
// over the block, and are added with atomics. Shared memory has native atomic addition only for 32-bit integers, and
// integers also give the same sum in any order. So a term is split into two integers, with 51 bits in all.
struct FixedPoint {
  static constexpr float largest = 0x1p30F;
  static constexpr float fine_steps = 0x1p21F;

  int coarse;
  int fine;

  // The caller scales `level` so that any level that matters is below `largest`. The shares of a piece add up to 1, so
  // no sum overflows.
  HOST_DEVICE static FixedPoint of(float share, float level) {
    const float term = share * fminf(fmaxf(level, -largest), largest);
    const float whole = rintf(term);
    return {static_cast<int>(whole), static_cast<int>((term - whole) * fine_steps)};
  }

  [[nodiscard]] HOST_DEVICE float value() const {
    return static_cast<float>(coarse) + static_cast<float>(fine) / fine_steps;
  }
};

}  // namespace warpscope::genes
