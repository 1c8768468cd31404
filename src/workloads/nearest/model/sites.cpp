#include "workloads/nearest/model/sites.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/disjoint_sets.hpp"
#include "core/host.hpp"
#include "core/integers.hpp"
#include "workloads/nearest/model/plane.hpp"

namespace warpscope::nearest {
namespace {

using Vertices = std::vector<Triangulation::Vertex>;

// Rounds the samples to the mesh's coordinates, which are finer than a double's, and keeps one of each that are equal.
Vertices distinct_vertices(std::span<const Sample> samples, Sample centre, Sites& sites) {
  const auto steps = [&](long double place, double middle) { return std::llrint((place - middle) / sites.unit); };
  Vertices vertices;
  vertices.reserve(samples.size() + 4);
  for (int i = 0; i < std::ssize(samples); ++i) {
    vertices.push_back({steps(samples[i].x, centre.x), steps(samples[i].y, centre.y), i});
  }
  tbb::parallel_sort(vertices, [](const auto& a, const auto& b) {
    return std::tuple(a.x, a.y, a.label) < std::tuple(b.x, b.y, b.label);
  });
  std::size_t kept = 0;
  for (const Triangulation::Vertex& vertex : vertices) {
    if (kept == 0 || vertex.x != vertices[kept - 1].x || vertex.y != vertices[kept - 1].y) vertices[kept++] = vertex;
    sites.site_of[vertex.label] = vertices[kept - 1].label;
  }
  vertices.resize(kept);
  return vertices;
}

// The longer side of the box round the middle nine tenths of the sites, which a stray sample cannot inflate.
double pattern_size(const Sites& sites) {
  const auto length_along = [&](std::int64_t Triangulation::Vertex::* axis) {
    std::vector<std::int64_t> places;
    places.reserve(sites.mesh.vertices().size());
    for (const auto& vertex : sites.mesh.vertices()) {
      if (vertex.label != Sites::frame_label) places.push_back(vertex.*axis);
    }
    const auto ranked = [&](std::ptrdiff_t rank) {
      std::ranges::nth_element(places, places.begin() + rank);
      return static_cast<double>(places[rank]);
    };
    const std::ptrdiff_t left_out = (std::ssize(places) + 17) / 20;
    return ranked(std::ssize(places) - 1 - left_out) - ranked(left_out);
  };
  double width = 0;
  double height = 0;
  in_parallel([&] { width = length_along(&Triangulation::Vertex::x); },
              [&] { height = length_along(&Triangulation::Vertex::y); });
  return std::max({width, height, 0.0}) * sites.unit;
}

// The labels of the sites that an edge no longer than `reach` joins.
std::vector<std::pair<int, int>> close_pairs(const Sites& sites, double reach) {
  const Triangulation& mesh = sites.mesh;
  std::vector<std::pair<int, int>> pairs;
  constexpr std::int64_t vertices_a_task = 1 << 14;
  const std::int64_t count = std::ssize(mesh.vertices());
  parallel_in_order(divide_up(count, vertices_a_task), [&](std::int64_t task) {
    std::vector<std::pair<int, int>> found;
    const auto consider = [&](int edge) {
      const std::pair pair(mesh.from(edge).label, mesh.to(edge).label);
      const bool counts = pair.first != Sites::frame_label && pair.first < pair.second;
      if (counts && squared_norm(mesh.offset(edge) * sites.unit) <= reach * reach) found.push_back(pair);
    };
    for (std::int64_t vertex = task * vertices_a_task; vertex < std::min(count, (task + 1) * vertices_a_task); ++vertex)
      mesh.for_each_edge(vertex, consider);
    return [&pairs, found = std::move(found)] { pairs.insert(pairs.end(), found.begin(), found.end()); };
  });
  return pairs;
}

// Gives one label to each group of sites that lie within a tolerance of each other, and ten times as far from all the
// rest. The second condition keeps a densely sampled curve from collapsing. Finer tolerances are tried too, to find the
// repeats along such a curve. Returns whether there was any group.
bool merge_rounded_sites(std::span<const Sample> samples, double finest, Sites& sites) {
  constexpr double isolation = 10;
  const double coarsest = std::max(rounding_share * pattern_size(sites), finest);
  const auto pairs = close_pairs(sites, isolation * coarsest);
  if (pairs.empty()) return false;

  DisjointSets groups(static_cast<int>(samples.size()));
  DisjointSets merged(static_cast<int>(samples.size()));
  std::vector<bool> too_wide;
  bool any = false;
  for (int level = static_cast<int>(std::log10(coarsest / finest)); level >= 0; --level) {
    const double tolerance = coarsest / std::pow(10.0, level);
    const auto within = [&](int a, int b, double reach) {
      return squared_norm(samples[a] - samples[b]) <= reach * reach;
    };
    for (const auto& [a, b] : pairs) {
      if (within(a, b, isolation * tolerance)) groups.join(a, b);
    }
    too_wide.assign(samples.size(), false);
    for (const auto& [a, b] : pairs) {
      if (!within(b, groups.root_of(b), tolerance)) too_wide[groups.root_of(b)] = true;
      if (!within(a, groups.root_of(a), tolerance)) too_wide[groups.root_of(a)] = true;
    }
    for (const auto& [a, b] : pairs) {
      if (groups.root_of(a) != groups.root_of(b) || too_wide[groups.root_of(a)]) continue;
      merged.join(a, b);
      any = true;
    }
  }
  for (int& site : sites.site_of) site = merged.root_of(site);
  return any;
}

}  // namespace

Sites find_sites(std::span<const Sample> samples, const Extent& extent, const std::stop_token& stop) {
  constexpr std::int64_t frame = Triangulation::largest_coordinate;
  constexpr double double_rounding_share = 1e-14;
  Extent box = box_round(samples);
  const double magnitude = std::max({-box.low.x, -box.low.y, box.high.x, box.high.y});
  box.include(extent.low);
  box.include(extent.high);
  // The frame is at least eight times as wide as the box. With a power of two as the unit, scaling rounds nothing.
  Sites sites{.unit = std::ldexp(8 / static_cast<double>(frame), std::ilogb(box.longer_side())),
              .site_of = std::vector<int>(samples.size())};
  Vertices vertices = distinct_vertices(samples, box.centre(), sites);
  for (const std::int64_t x : {-frame, frame}) {
    for (const std::int64_t y : {-frame, frame}) vertices.push_back({x, y, Sites::frame_label});
  }
  sites.mesh = Triangulation(std::move(vertices), stop);
  const double finest = std::max(double_rounding_share * magnitude, 4 * sites.unit);
  if (stop.stop_requested() || !merge_rounded_sites(samples, finest, sites)) return sites;

  vertices = std::exchange(sites.mesh, {}).vertices();
  std::erase_if(vertices, [&](const auto& vertex) {
    return vertex.label != Sites::frame_label && sites.site_of[vertex.label] != vertex.label;
  });
  sites.mesh = Triangulation(std::move(vertices), stop);
  return sites;
}

}  // namespace warpscope::nearest
