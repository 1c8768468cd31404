#include "workloads/life/model/footprint.hpp"

#include <utility>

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

std::vector<Region> tiles_of_runs(const Pattern& pattern, Point origin) {
  std::vector<Region> tiles;
  std::vector<Region> shelf;
  const auto close_shelf = [&] { std::ranges::copy(unite(std::exchange(shelf, {})), std::back_inserter(tiles)); };
  for (const CellRun& run : pattern.runs) {
    const Region under = to_whole_tiles({origin.x + run.x, origin.y + run.y, run.length, 1});
    if (!shelf.empty() && shelf.back().y != under.y) close_shelf();
    if (shelf.empty() || shelf.back() != under) shelf.push_back(under);
  }
  close_shelf();
  return tiles;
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
