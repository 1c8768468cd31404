#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>

#include "workloads/life/model/pattern.hpp"

namespace warpscope::life {

// A pattern as squares that share their parts. It stays in this form until a board has been found for it, because a few
// nodes can stand for more cells than any memory holds.
class Quadtree {
 public:
  static constexpr int leaf_level = 3;
  static constexpr int highest_level = 62;

  // A square of side 2^level.
  struct Node {
    int level = 0;
    std::array<std::uint32_t, 4> quarters{};  // NW, NE, SW and SE. Node 0 is empty, at any level
    std::uint64_t cells = 0;                  // up to the leaf level: bit 8y + x
    Region extent;                            // of the cells that are not empty
    bool has_higher_states = false;
  };

  void add_leaf(std::uint64_t cells);
  // A square of level 1, whose quarters are states.
  void add_cells(const std::array<std::uint32_t, 4>& states);
  // The quarters are earlier nodes, one level down.
  void add_node(int level, const std::array<std::uint32_t, 4>& quarters);

  [[nodiscard]] const std::deque<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const Node& root() const { return nodes_.back(); }

  // Visits the live cells in the rows of `region`, in no order, and perhaps a few beside it. Places count from the
  // corner of the root's extent.
  void for_each_run(const Region& region, const std::function<void(const CellRun&)>& visit) const;

 private:
  std::deque<Node> nodes_{Node{}};
};

}  // namespace warpscope::life
