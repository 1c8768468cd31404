#pragma once

#include <glm/mat3x3.hpp>
#include <vector>

#include "workloads/rays/model/edges.hpp"

namespace warpscope::rays {

// A facet that is this many times as wide as the next is no piece of the same curve.
constexpr double much_wider = 4;

// The flat polygons that a mesh's triangles make up, such as the strips of a cylinder, and the creases between them.
// The mesh must outlive this.
class Facets {
 public:
  Facets(const RawMesh& mesh, const Edges& edges);

  // The same number for all the triangles of a facet, and less than the number of triangles.
  [[nodiscard]] int facet_of(Side side) const { return facets_[side / 3]; }
  // A unit vector, which follows the triangle's winding.
  [[nodiscard]] glm::dvec3 normal_of(Side side) const;
  // A unit vector in the face, at right angles to the side.
  [[nodiscard]] glm::dvec3 into_face(Side side) const;
  // In radians: 0 where the two faces lie flat, and π where they are folded together.
  [[nodiscard]] double crease_angle(Side first, Side second) const;
  // About how far the side's facet reaches away from it.
  [[nodiscard]] double width_across(Side side) const;

 private:
  // Of a facet's points, weighted by area, and measured from its first triangle's first corner.
  struct Moments {
    double area = 0;
    glm::dvec3 first{};
    glm::dmat3 second{0};
  };

  const RawMesh& mesh_;
  std::vector<int> facets_;
  std::vector<Moments> moments_;
};

}  // namespace warpscope::rays
