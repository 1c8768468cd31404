#pragma once

#include <vector>

#include "workloads/nearest/model/cell.hpp"

namespace warpscope::nearest {

// Where a pattern ends. Its outline is its convex hull, less the shallow bays in that, such as the one in front of a
// spiral's last sample. A narrow opening, such as the wedge between two spokes, is a gap within the pattern.
class Rim {
 public:
  // `sites` must outlive this.
  explicit Rim(const Sites& sites);

  // Whether the edge is part of the outline, with the pattern on its left.
  [[nodiscard]] bool is_outline(int edge) const { return !outside_[edge] && outside_[Triangulation::reverse(edge)]; }

  // The area of a vertex's cell. If the vertex is on the rim, the cell is first closed as if the pattern went on.
  [[nodiscard]] double closed_area(std::size_t vertex, Cell& cell) const;

 private:
  void carve_bays();
  [[nodiscard]] bool is_thread(std::size_t vertex) const;
  [[nodiscard]] Sample nearest_neighbour(std::size_t vertex) const;
  [[nodiscard]] bool points_outward(std::size_t vertex, Sample direction) const;
  void mirror_inner_neighbours(std::size_t vertex, Cell& cell) const;
  void cut_to_strip(std::size_t vertex, Cell& cell) const;

  const Sites& sites_;
  const Triangulation& mesh_;
  std::vector<bool> outside_;  // for each edge, whether its triangle is outside the outline
  double strip_width_ = 0;     // of the cells along a thread, in the mesh's coordinates
};

}  // namespace warpscope::nearest
