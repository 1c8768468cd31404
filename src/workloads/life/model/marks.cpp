#include "workloads/life/model/quadtree.hpp"

#include "engine/model/open_fields.hpp"

namespace warpscope::life {
namespace {

void drop_marks_of_tree(const Quadtree& marked, Pattern& pattern) {
  const auto tree = std::make_shared<Quadtree>();
  for (auto node = marked.nodes().begin() + 1; node != marked.nodes().end(); ++node) {
    const auto [nw, ne, sw, se] = node->quarters;
    if (node->is_leaf()) {
      tree->add_leaf(node->cells);
    } else if (node->level == 1) {
      tree->add_cells({nw % 2, ne % 2, sw % 2, se % 2});
    } else {
      tree->add_node(node->level, node->quarters);
    }
  }
  const Region live = tree->root().extent;
  const Point position = pattern.position.value_or(Point{});
  pattern.position = Point{position.x + live.x - marked.root().extent.x, position.y + live.y - marked.root().extent.y};
  pattern.extent = {0, 0, live.width, live.height};
  pattern.tree = tree;
  if (live.empty()) {
    pattern.position.reset();
    pattern.tree.reset();
  }
}

}  // namespace

Pattern without_marks(const Pattern& marked) {
  Pattern pattern = marked;
  pattern.highest_state = 1;
  pattern.runs = {};
  pattern.extent = {};
  if (marked.tree) drop_marks_of_tree(*marked.tree, pattern);
  marked.runs.for_each([&](const CellRun& run) {
    if (run.state % 2 == 0) return;
    pattern.extent = box_round(pattern.extent, {run.x, run.y, run.length, 1});
    pattern.runs.add({run.x, run.y, run.length, 1});
  });
  return pattern;
}

}  // namespace warpscope::life
