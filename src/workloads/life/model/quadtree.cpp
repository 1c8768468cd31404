#include "workloads/life/model/quadtree.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/integers.hpp"
#include "engine/model/open_fields.hpp"

namespace warpscope::life {
namespace {

Point corner_of_quarter(int quarter, int level) {
  const std::int64_t half = std::int64_t{1} << (level - 1);
  return {quarter % 2 * half, quarter / 2 * half};
}

std::uint64_t row_of(std::uint64_t cells, std::int64_t y) { return cells >> (8 * y) & 0xff; }

}  // namespace

void Quadtree::add_leaf(std::uint64_t cells) {
  Node node{.level = leaf_level, .cells = cells};
  for (int y = 0; y < 8; ++y) {
    const std::uint64_t row = row_of(cells, y);
    const int first = lowest_bit(row);
    if (row != 0) node.extent = box_round(node.extent, {first, y, std::bit_width(row) - first, 1});
  }
  nodes_.push_back(node);
}

void Quadtree::add_cells(const std::array<std::uint32_t, 4>& states) {
  Node node{1, states};
  for (int quarter = 0; quarter < 4; ++quarter) {
    if (states[quarter] == 0) continue;
    const Point cell = corner_of_quarter(quarter, 1);
    node.extent = box_round(node.extent, {cell.x, cell.y, 1, 1});
    node.cells |= std::uint64_t{1} << (8 * cell.y + cell.x);
    node.has_higher_states = node.has_higher_states || states[quarter] > 1;
  }
  nodes_.push_back(node);
}

void Quadtree::add_node(int level, const std::array<std::uint32_t, 4>& quarters) {
  Node node{level, quarters};
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Node& part = nodes_[quarters[quarter]];
    if (part.extent.empty()) continue;
    const Point corner = corner_of_quarter(quarter, level);
    node.extent = box_round(node.extent, shifted(part.extent, corner));
    node.has_higher_states = node.has_higher_states || part.has_higher_states;
    if (level <= leaf_level) node.cells |= part.cells << (8 * corner.y + corner.x);
  }
  nodes_.push_back(node);
}

void Quadtree::for_each_run(const Region& region, const std::function<void(const CellRun&)>& visit) const {
  std::vector<std::pair<const Node*, Point>> pending{{&root(), {-root().extent.x, -root().extent.y}}};
  while (!pending.empty()) {
    const auto [node, corner] = pending.back();
    pending.pop_back();
    const Region wanted = intersect(shifted(node->extent, corner), region);
    if (wanted.empty()) continue;
    if (node->level > (node->has_higher_states ? 1 : leaf_level)) {
      for (int quarter = 0; quarter < 4; ++quarter) {
        const Point offset = corner_of_quarter(quarter, node->level);
        pending.emplace_back(&nodes_[node->quarters[quarter]], Point{corner.x + offset.x, corner.y + offset.y});
      }
      continue;
    }
    for (std::int64_t y = wanted.y; y < wanted.bottom(); ++y) {
      for (std::uint64_t row = row_of(node->cells, y - corner.y); row != 0;) {
        const int begin = lowest_bit(row);
        const int length = node->has_higher_states ? 1 : lowest_bit(~(row >> begin));
        const auto state = static_cast<int>(node->has_higher_states ? node->quarters[2 * (y - corner.y) + begin] : 1);
        visit({static_cast<int>(corner.x + begin), static_cast<int>(y), length, state});
        row &= ~low_bits(begin + length);
      }
    }
  }
}

}  // namespace warpscope::life
