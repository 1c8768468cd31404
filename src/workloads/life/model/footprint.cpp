#include "workloads/life/model/footprint.hpp"

#include <utility>

#include "core/host.hpp"
#include "engine/model/open_fields.hpp"
#include "workloads/life/model/quadtree.hpp"
#include "workloads/life/model/tiles.hpp"

namespace warpscope::life {
namespace {

constexpr int tile_level = 6;
constexpr double few_tiles = 4096;

Region to_whole_tiles(const Region& region) {
  const Region words = to_whole_words(region);
  const std::int64_t top = region.y & -tile_side;
  return {words.x, top, words.width, round_up(region.bottom() - top, tile_side)};
}

// Unites regions that are one tile tall, and that come in the order of their rows.
class TileRows {
 public:
  void add(const Region& tiles) {
    if (!row_.empty() && row_.back().y != tiles.y) close_row();
    if (!row_.empty() && row_.back().x <= tiles.x && tiles.x <= row_.back().right()) {
      row_.back().width = std::max(row_.back().width, tiles.right() - row_.back().x);
    } else {
      row_.push_back(tiles);
    }
  }

  std::vector<Region> finish() && {
    close_row();
    return std::move(united_);
  }

 private:
  void close_row() { std::ranges::copy(unite(std::exchange(row_, {})), std::back_inserter(united_)); }

  std::vector<Region> united_;
  std::vector<Region> row_;
};

std::vector<Region> tiles_of_runs(const Pattern& pattern, Point origin) {
  TileRows all;
  parallel_in_order(std::ssize(pattern.runs.pieces()), [&](std::int64_t piece) {
    TileRows some;
    pattern.runs.pieces()[piece].for_each(
        [&](const CellRun& run) { some.add(to_whole_tiles({origin.x + run.x, origin.y + run.y, run.length, 1})); });
    return [&all, regions = std::move(some).finish()] {
      for (const Region& tiles : regions) all.add(tiles);
    };
  });
  return std::move(all).finish();
}

// Covers the tree with squares of up to 8×8 tiles. They are small enough to skip the empty space, and large enough to
// keep the list short.
std::vector<Region> squares_of_tree(const Quadtree& tree, Point origin) {
  std::vector<Region> squares;
  std::vector<std::pair<const Quadtree::Node*, Point>> pending{
      {&tree.root(), {origin.x - tree.root().extent.x, origin.y - tree.root().extent.y}}};
  while (!pending.empty()) {
    const auto [node, corner] = pending.back();
    pending.pop_back();
    if (node->extent.empty()) continue;
    if (node->level <= tile_level + 3) {
      squares.push_back(to_whole_tiles(shifted(node->extent, corner)));
      continue;
    }
    const std::int64_t half = std::int64_t{1} << (node->level - 1);
    for (int quarter = 0; quarter < 4; ++quarter)
      pending.emplace_back(&tree.nodes()[node->quarters[quarter]],
                           Point{corner.x + quarter % 2 * half, corner.y + quarter / 2 * half});
  }
  return squares;
}

// The tree's squares need not line up with the tiles, so a square of a tile's size may overlap four tiles.
double count_tiles_of_tree(const Quadtree& tree) {
  std::vector<double> counts;
  for (const Quadtree::Node& node : tree.nodes()) {
    double count = node.extent.empty() ? 0 : 4;
    if (node.level > tile_level) {
      count = 0;
      for (const std::uint32_t quarter : node.quarters) count += counts[quarter];
      count = std::min(count, count_tiles({0, 0, node.extent.width + tile_side, node.extent.height + tile_side}));
    }
    counts.push_back(count);
  }
  return counts.back();
}

}  // namespace

double count_tiles(const Region& region) {
  const Region whole = to_whole_tiles(region);
  return region.empty() ? 0
                        : static_cast<double>(whole.width) / tile_side * static_cast<double>(whole.height) / tile_side;
}

double count_tiles(const Pattern& pattern, Point origin) {
  const double in_box = count_tiles(shifted(pattern.extent, origin));
  if (in_box <= few_tiles) return in_box;
  if (pattern.tree) return std::min(in_box, count_tiles_of_tree(*pattern.tree));
  double count = 0;
  for (const Region& part : tiles_of_runs(pattern, origin)) count += count_tiles(part);
  return count;
}

std::vector<Region> footprint(const Pattern& pattern, Point origin) {
  constexpr std::int64_t bridged = std::int64_t{64} * tile_side;
  if (pattern.extent.empty()) return {};
  const Region box = to_whole_tiles(shifted(pattern.extent, origin));
  if (count_tiles(box) <= std::max(few_tiles, 4 * count_tiles(pattern, origin))) return {box};
  return unite(pattern.tree ? squares_of_tree(*pattern.tree, origin) : tiles_of_runs(pattern, origin), bridged);
}

}  // namespace warpscope::life
