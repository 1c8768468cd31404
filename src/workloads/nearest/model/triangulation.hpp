#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

// A Delaunay triangulation, by Guibas and Stolfi's divide and conquer, in O(n log n) time for any input. Coordinates
// are whole numbers and every test on them is exact, so points on one line or one circle need no special care.
//
// An edge has a direction, and stands also for the triangle on its left.
class Triangulation {
 public:
  static constexpr std::int64_t largest_coordinate = std::int64_t{1} << 60;

  struct Vertex {
    std::int64_t x = 0;
    std::int64_t y = 0;
    int label = 0;  // for the caller's use
  };

  Triangulation() = default;
  // The vertices must be distinct, and at least two. They are reordered. After a stop request the result has none.
  Triangulation(std::vector<Vertex> vertices, const std::stop_token& stop);

  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  // Edges are numbered below this, with some numbers unused.
  [[nodiscard]] std::size_t edge_limit() const { return edges_.size(); }

  [[nodiscard]] static int reverse(int edge) { return edge ^ 1; }
  [[nodiscard]] const Vertex& from(int edge) const { return vertices_[edges_[edge].origin]; }
  [[nodiscard]] const Vertex& to(int edge) const { return from(reverse(edge)); }
  [[nodiscard]] int next_in_triangle(int edge) const { return edges_[reverse(edge)].clockwise; }

  // Calls `visit` with each edge that leaves a vertex, in anticlockwise order.
  template <class Visit>
  void for_each_edge(std::size_t vertex, const Visit& visit) const {
    int edge = first_edges_[vertex];
    do {
      visit(edge);
      edge = edges_[edge].anticlockwise;
    } while (edge != first_edges_[vertex]);
  }

  // The edge's end, and the circumcentre of its triangle, both relative to the edge's start.
  [[nodiscard]] Sample offset(int edge) const;
  [[nodiscard]] Sample circumcentre(int edge) const;

 private:
  // The edges that leave a vertex form a ring.
  struct Edge {
    int origin = -1;
    int anticlockwise = 0;
    int clockwise = 0;
  };
  // A triangulated range of the vertices. Each range has unused edges of its own, so ranges can be built in parallel.
  struct Part {
    int hull = 0;   // an edge that runs anticlockwise round it
    int spare = 0;  // a member of the ring of unused edges
  };

  Part build(int begin, int end, const std::stop_token& stop);
  Part build_smallest(int begin, int end);
  Part merge(Part left, Part right, bool by_y);
  int next_candidate(int base, bool on_left, int spare);

  void splice(int a, int b);
  int add_edge(int from, int to, int spare);
  int connect(int a, int b, int spare);
  void remove_edge(int edge, int spare);

  std::vector<Vertex> vertices_;
  std::vector<Edge> edges_;
  std::vector<int> first_edges_;
};

}  // namespace warpscope::nearest
