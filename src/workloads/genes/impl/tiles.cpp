#include "workloads/genes/impl/tiles.hpp"

#include <algorithm>
#include <numeric>

#include "core/host.hpp"
#include "core/integers.hpp"

namespace warpscope::genes {
namespace {

constexpr int line_bits = 5;  // a cache line holds 32 levels, and their order within it does not matter

class Tiler {
 public:
  Tiler(const Network& network, const Pieces& pieces) : network_(network), pieces_(pieces) {}

  // Divides the pieces into about `wanted` tiles of equal numbers of edges, each with at most `capacity` pieces.
  // Returns the number of edges before each tile, followed by the total.
  std::vector<int> cut(Tiles& tiles, std::int64_t wanted, int capacity) const {
    std::vector<int> edges_before{0};
    tiles.first_piece = {0};
    for (int piece = 0, edges = 0; piece < pieces_.count(); ++piece) {
      const int list = pieces_.list[piece];
      edges += static_cast<int>(divide_up(network_.length(list) - (piece - pieces_.first[list]), pieces_of(list)));
      const bool has_its_share = edges * wanted >= std::ssize(edges_before) * network_.edges();
      if (!has_its_share && piece + 1 - tiles.first_piece.back() < capacity && piece + 1 < pieces_.count()) continue;
      tiles.first_piece.push_back(piece + 1);
      edges_before.push_back(edges);
    }
    return edges_before;
  }

  // Writes one tile's edges, ordered by the cache line of their source with a counting sort.
  void fill(Tiles& tiles, std::int64_t tile, int edges_before, std::span<const float> weights) const {
    const int first = tiles.first_piece[tile];
    const int end = tiles.first_piece[tile + 1];
    std::vector<int> next((network_.genes() >> line_bits) + 2);
    next.front() = edges_before;
    for (int piece = first; piece < end; ++piece) {
      double total = 0;
      for_edges_of(piece, [&](int edge) {
        total += weights[edge];
        ++next[(network_.source[edge] >> line_bits) + 1];
      });
      tiles.total_weight[piece] = static_cast<float>(total);
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (int window = 0; window < tiles.windows; ++window)
      tiles.first_edge[tile * tiles.windows + window] = next[window << (TileEdge::source_bits - line_bits)];

    for (int piece = first; piece < end; ++piece) {
      const float total = tiles.total_weight[piece];
      for_edges_of(piece, [&](int edge) {
        const auto source = static_cast<unsigned>(network_.source[edge]);
        tiles.edges[next[source >> line_bits]++] = {
            static_cast<unsigned>(piece - first) << TileEdge::source_bits | TileEdge{source}.source(),
            total > 0 ? weights[edge] / total : 0};
      });
    }
  }

 private:
  [[nodiscard]] int pieces_of(int list) const { return pieces_.first[list + 1] - pieces_.first[list]; }

  template <class Body>
  void for_edges_of(int piece, const Body& body) const {
    const int list = pieces_.list[piece];
    const int stride = pieces_of(list);
    const int end = network_.first[list + 1];
    for (int edge = network_.first[list] + piece - pieces_.first[list]; edge < end; edge += stride) body(edge);
  }

  const Network& network_;
  const Pieces& pieces_;
};

}  // namespace

Pieces cut_into_pieces(const Network& network, int longest) {
  Pieces pieces{.first = {0}};
  for (int list = 0; list < network.lists(); ++list) {
    pieces.list.insert(pieces.list.end(), divide_up(network.length(list), longest), list);
    pieces.first.push_back(static_cast<int>(pieces.list.size()));
  }
  return pieces;
}

Tiles make_tiles(const Network& network, const Pieces& pieces, std::span<const float> weights, int multiprocessors,
                 int capacity) {
  constexpr int fewest_edges = 4096;
  // Tiles have equal numbers of edges, so a tile with no long list has more pieces than the average. The factor of 3/2
  // leaves room for them.
  const std::int64_t waves = divide_up(pieces.count() * std::int64_t{3} / 2, std::int64_t{capacity} * multiprocessors);
  const Tiler tiler(network, pieces);
  Tiles tiles{.windows = static_cast<int>(divide_up(network.genes(), 1 << TileEdge::source_bits))};
  const std::vector<int> edges_before =
      tiler.cut(tiles, std::min(waves * multiprocessors, divide_up(network.edges(), fewest_edges)), capacity);
  tiles.first_edge.assign(tiles.count() * tiles.windows + 1, network.edges());
  tiles.edges.resize(network.edges());
  tiles.total_weight.resize(pieces.count());
  parallel_ranges(tiles.count(), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t tile = begin; tile < end; ++tile) tiler.fill(tiles, tile, edges_before[tile], weights);
  });
  return tiles;
}

}  // namespace warpscope::genes
