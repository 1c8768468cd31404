#pragma once

// How `tuned` lays out a large network, so that every thread has the same work however uneven the lists are.

#include <cmath>
#include <span>
#include <vector>

#include "core/host_device.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

// The lists, cut into pieces of bounded length. A list deals its edges to its pieces in turn, like cards.
struct Pieces {
  std::vector<int> first;  // of each list's pieces, and the end of the last
  std::vector<int> list;   // of each piece

  [[nodiscard]] int count() const { return first.back(); }
};

Pieces cut_into_pieces(const Network& network, int longest);

// An edge in 8 bytes: its piece within the tile, its source within a window of the genes, and its weight.
struct alignas(8) TileEdge {
  static constexpr int source_bits = 18;
  static constexpr int most_pieces = 1 << (32 - source_bits);

  unsigned place;
  float share;  // of its piece's total weight

  [[nodiscard]] HOST_DEVICE unsigned piece() const { return place >> source_bits; }
  [[nodiscard]] HOST_DEVICE unsigned source() const { return place & ((1U << source_bits) - 1); }
};

// Runs of pieces with equal numbers of edges, one for each block. A tile's edges are sorted by their source, so that a
// warp's 32 levels come from a few cache lines rather than from 32.
struct Tiles {
  static constexpr int longest_piece = 1024;

  int windows = 0;
  std::vector<int> first_piece;  // of each tile, and the end of the last
  std::vector<int> first_edge;   // of each window of each tile, and the end of the last
  std::vector<TileEdge> edges;
  std::vector<float> total_weight;  // of each piece

  [[nodiscard]] int count() const { return static_cast<int>(first_piece.size()) - 1; }
};

// Makes a multiple of `multiprocessors` tiles if the network is large enough, each with at most `capacity` pieces.
Tiles make_tiles(const Network& network, const Pieces& pieces, std::span<const float> weights, int multiprocessors,
                 int capacity);

// In that order a piece's terms come from all over the block, so they are added with atomics. Shared memory has those
// for 32-bit integers only, and integers give the same sum in any order. So a term is two of them, with 51 bits in all.
struct FixedPoint {
  static constexpr float largest = 0x1p30F;
  static constexpr float fine_steps = 0x1p21F;

  int coarse;
  int fine;

  // `level` is scaled so that `largest` is beyond any that matters. A piece's shares add up to 1, so no sum overflows.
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
