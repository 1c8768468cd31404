#include "workloads/rays/model/target_geometry.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "core/error.hpp"
#include "core/host.hpp"
#include "workloads/rays/model/walls.hpp"

namespace warpscope::rays {
namespace {

constexpr int bin_count = 16;
// From this depth on, a node's faces are simply split in half, so that even ten million faces in one place give a tree
// that is shallow enough for the traversal stacks.
constexpr int deepest_by_area = deepest_tree - 26;
constexpr float node_cost = 1;  // the cost of visiting a node, in face tests

constexpr Box empty_box{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

Box merge(const Box& a, const Box& b) {
  return {{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y), lesser(a.low.z, b.low.z)},
          {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y), greater(a.high.z, b.high.z)}};
}

float half_area(const Box& box) {
  const Vec3f side = box.high - box.low;
  return side.x * side.y + side.y * side.z + side.z * side.x;
}

std::array<float, 3> centre_of(const Box& box) {
  const Vec3f centre = (box.low + box.high) * 0.5F;
  return {centre.x, centre.y, centre.z};
}

// A triangle, and the point that decides its side of a split.
//
// The surface-area heuristic alone would cut a duct into rings, whose boxes span the hollow where the rays are. A
// wall's own box is flat. So the first splits use the centre of each triangle's wall, which keeps a wall together. The
// triangles in no wall count as one more. Once a node holds a single wall, each triangle uses its own centre.
struct Item {
  Box box;
  std::array<float, 3> centre;
  std::uint32_t triangle;
};

struct Group {
  Box box = empty_box;
  float count = 0;

  void add(const Group& other) {
    box = merge(box, other.box);
    count += other.count;
  }
  [[nodiscard]] float cost() const { return count == 0 ? INFINITY : half_area(box) * count; }
};

// A plane across one axis, between two of the bins that the items' centres fall into.
struct Split {
  int axis = 0;
  float low = 0;
  float bins_a_metre = 0;
  int first_right_bin = 0;
  float cost = INFINITY;

  [[nodiscard]] int bin(const Item& item) const {
    return std::min(static_cast<int>((item.centre[axis] - low) * bins_a_metre), bin_count - 1);
  }
};

Split best_split(std::span<const Item> items) {
  Split best;
  for (int axis = 0; axis < 3; ++axis) {
    float low = INFINITY;
    float high = -INFINITY;
    for (const Item& item : items) {
      low = lesser(low, item.centre[axis]);
      high = greater(high, item.centre[axis]);
    }
    Split split{axis, low, bin_count / (high - low)};
    if (!std::isfinite(split.bins_a_metre)) continue;
    std::array<Group, bin_count> bins;
    for (const Item& item : items) bins[split.bin(item)].add({item.box, 1});
    std::array<Group, bin_count> from_bin = bins;
    for (int i = bin_count - 2; i > 0; --i) from_bin[i].add(from_bin[i + 1]);
    Group left;
    for (split.first_right_bin = 1; split.first_right_bin < bin_count; ++split.first_right_bin) {
      left.add(bins[split.first_right_bin - 1]);
      split.cost = left.cost() + from_bin[split.first_right_bin].cost();
      if (split.cost < best.cost) best = split;
    }
  }
  return best;
}

class Builder {
 public:
  struct Subtree {
    Box box = empty_box;
    Link link = 0;
    int depth = 0;
  };

  Builder(std::vector<Item>& items, std::vector<Node>& nodes, const std::stop_token& stop)
      : items_(items), nodes_(nodes), stop_(stop) {}

  // NOLINTBEGIN(misc-no-recursion): it goes no deeper than the tree
  Subtree build(std::span<Item> items, int level, bool by_walls) {
    constexpr std::size_t worth_a_task = 2048;
    if (stop_.stop_requested()) throw BadInput("loading was cancelled");
    Group all;
    for (const Item& item : items) all.add({item.box, 1});
    if (by_walls && std::ranges::all_of(items, [&](const Item& item) { return item.centre == items[0].centre; })) {
      for (Item& item : items) item.centre = centre_of(item.box);
      by_walls = false;
    }
    const Split split = items.size() > 1 && level < deepest_by_area ? best_split(items) : Split{};
    if (items.size() <= leaf_capacity && all.cost() <= split.cost + node_cost * half_area(all.box)) {
      return {all.box, leaf_link(static_cast<int>(items.data() - items_.data()), static_cast<int>(items.size()))};
    }

    std::size_t left_count = items.size() / 2;
    if (std::isfinite(split.cost)) {
      const auto right =
          std::ranges::partition(items, [&](const Item& item) { return split.bin(item) < split.first_right_bin; });
      left_count = items.size() - right.size();
    }
    const Link link = used_++;
    Subtree left;
    Subtree right;
    const auto build_left = [&] { left = build(items.first(left_count), level + 1, by_walls); };
    const auto build_right = [&] { right = build(items.subspan(left_count), level + 1, by_walls); };
    if (items.size() >= worth_a_task) {
      in_parallel(build_left, build_right);
    } else {
      build_left();
      build_right();
    }
    nodes_[link] = {{left.box, right.box}, {left.link, right.link}};
    return {all.box, link, 1 + std::max(left.depth, right.depth)};
  }
  // NOLINTEND(misc-no-recursion)

  [[nodiscard]] int used() const { return used_; }

 private:
  std::vector<Item>& items_;
  std::vector<Node>& nodes_;
  const std::stop_token& stop_;
  std::atomic<int> used_ = 0;
};

std::vector<Item> make_items(const Mesh& mesh) {
  // Each box gets a margin that covers the rounding errors of traversal, which is done in float.
  const auto margin = static_cast<float>(1e-6 * mesh.diagonal());
  const Vec3f pad{margin, margin, margin};
  const Walls walls = find_walls(mesh);
  std::vector<Box> wall_boxes(walls.count + 1, empty_box);
  std::vector<Item> items(mesh.triangles.size());
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    Box box = empty_box;
    for (const std::uint32_t corner : mesh.triangles[index]) {
      const Vec3f point = to_vec(mesh.vertices[corner]).as<float>();
      box = merge(box, {point - pad, point + pad});
    }
    items[index] = {box, {}, index};
    Box& wall_box = wall_boxes[walls.of_triangle[index]];
    wall_box = merge(wall_box, box);
  }
  for (Item& item : items) item.centre = centre_of(wall_boxes[walls.of_triangle[item.triangle]]);
  return items;
}

}  // namespace

TargetGeometry build_geometry(Mesh mesh, const std::stop_token& stop) {
  TargetGeometry geometry;
  std::vector<Item> items = make_items(mesh);
  geometry.nodes.resize(items.size());
  Builder builder(items, geometry.nodes, stop);
  const Builder::Subtree root = builder.build(items, 0, true);
  // A walk must start at a node, so a tree that is a single leaf gets a root with that leaf as both children.
  if (root.link < 0) geometry.nodes[0] = {{root.box, root.box}, {root.link, root.link}};
  geometry.nodes.resize(std::max(builder.used(), 1));
  geometry.depth = std::max(root.depth, 1);

  std::vector<Triangle> ordered;
  ordered.reserve(items.size());
  geometry.faces.reserve(items.size());
  geometry.planes.reserve(items.size());
  for (const Item& item : items) {
    const Triangle& triangle = ordered.emplace_back(mesh.triangles[item.triangle]);
    const Vec3d a = to_vec(mesh.vertices[triangle[0]]);
    const Vec3d b = to_vec(mesh.vertices[triangle[1]]);
    const Vec3d c = to_vec(mesh.vertices[triangle[2]]);
    const Vec3d normal = unit(cross(b - a, c - a));
    geometry.faces.push_back({{a.as<float>(), b.as<float>(), c.as<float>()}, normal.as<float>()});
    geometry.planes.push_back({normal, dot(normal, a)});
  }
  mesh.triangles = std::move(ordered);
  const std::vector<std::uint32_t> given_groups = mesh.face_groups;
  for (std::size_t face = 0; face < given_groups.size(); ++face)
    mesh.face_groups[face] = given_groups[items[face].triangle];
  std::vector<std::uint32_t> new_numbers(items.size());
  for (std::uint32_t number = 0; const Item& item : items) new_numbers[item.triangle] = number++;
  for (Wedge& wedge : mesh.wedges) wedge.face = new_numbers[wedge.face];
  geometry.mesh = std::move(mesh);
  return geometry;
}

}  // namespace warpscope::rays
