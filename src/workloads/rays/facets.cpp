#include "workloads/rays/facets.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/disjoint_sets.hpp"

namespace warpscope::rays {

Facets::Facets(const RawMesh& mesh, const Edges& edges) : mesh_(mesh), facets_(mesh.triangles.size()) {
  constexpr double flat_angle = 2e-3;  // a file's rounding bends narrow faces by nearly as much
  DisjointSets sets(static_cast<int>(facets_.size()));
  for (const auto& [first, second] : edges.shared) {
    if (crease_angle(first, second) < flat_angle) sets.join(static_cast<int>(first / 3), static_cast<int>(second / 3));
  }
  for (int face = 0; face < std::ssize(facets_); ++face) {
    const int root = sets.root_of(face);
    facets_[face] = root == face ? static_cast<int>(moments_.size()) : facets_[root];
    if (root == face) moments_.emplace_back();

    const glm::dvec3& origin = mesh.vertices[mesh.triangles[root][0]];
    const auto corner = [&](int index) { return mesh.vertices[mesh.triangles[face][index]] - origin; };
    const glm::dvec3 sum = corner(0) + corner(1) + corner(2);
    const double area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
    Moments& moments = moments_[facets_[face]];
    moments.area += area;
    moments.first += sum * (area / 3);
    for (const glm::dvec3& point : {corner(0), corner(1), corner(2), sum})
      moments.second += glm::outerProduct(point, point) * (area / 12);
  }
}

glm::dvec3 Facets::normal_of(Side side) const {
  const auto [from, to, opposite] = corners_of(mesh_.triangles, side);
  const glm::dvec3& start = mesh_.vertices[from];
  return glm::normalize(glm::cross(mesh_.vertices[to] - start, mesh_.vertices[opposite] - start));
}

glm::dvec3 Facets::into_face(Side side) const {
  const SideCorners corners = corners_of(mesh_.triangles, side);
  return glm::normalize(glm::cross(normal_of(side), mesh_.vertices[corners.to] - mesh_.vertices[corners.from]));
}

double Facets::crease_angle(Side first, Side second) const {
  const glm::dvec3 a = into_face(first);
  const glm::dvec3 b = into_face(second);
  return std::atan2(glm::length(glm::cross(a, b)), -glm::dot(a, b));
}

// A rectangle's variance along a side is a twelfth of that side's square.
double Facets::width_across(Side side) const {
  const Moments& moments = moments_[facet_of(side)];
  const glm::dvec3 across = into_face(side);
  const double mean = glm::dot(moments.first, across) / moments.area;
  return std::sqrt(12 * std::max(glm::dot(across, moments.second * across) / moments.area - mean * mean, 0.0));
}

}  // namespace warpscope::rays
