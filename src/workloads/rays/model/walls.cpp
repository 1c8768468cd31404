#include "workloads/rays/model/walls.hpp"

#include <algorithm>
#include <cmath>

#include "core/host.hpp"

namespace warpscope::rays {
namespace {

// Its length is twice the triangle's area.
glm::dvec3 area_vector(const Mesh& mesh, const Triangle& triangle) {
  const glm::dvec3& first = mesh.vertices[triangle[0]];
  return glm::cross(mesh.vertices[triangle[1]] - first, mesh.vertices[triangle[2]] - first);
}

// Triangles at even steps of area through the mesh. A large one may be picked several times.
std::vector<Triangle> sample_by_area(const Mesh& mesh, int count) {
  double total = 0;
  for (const Triangle& triangle : mesh.triangles) total += glm::length(area_vector(mesh, triangle));
  std::vector<Triangle> sample;
  double passed = 0;
  for (const Triangle& triangle : mesh.triangles) {
    passed += glm::length(area_vector(mesh, triangle));
    while (passed * count > (static_cast<double>(sample.size()) + 0.5) * total) sample.push_back(triangle);
  }
  return sample;
}

class PlaneThrough {
 public:
  PlaneThrough(const Mesh& mesh, const Triangle& triangle)
      : mesh_(&mesh),
        normal_(glm::normalize(area_vector(mesh, triangle))),
        offset_(glm::dot(normal_, mesh.vertices[triangle[0]])),
        tolerance_(1e-5 * mesh.diagonal()) {}

  [[nodiscard]] bool holds(const Triangle& triangle) const {
    return std::ranges::all_of(triangle, [&](std::uint32_t corner) {
      return std::abs(glm::dot(normal_, mesh_->vertices[corner]) - offset_) <= tolerance_;
    });
  }

 private:
  const Mesh* mesh_;
  glm::dvec3 normal_;
  double offset_;
  double tolerance_;
};

}  // namespace

Walls find_walls(const Mesh& mesh) {
  constexpr int samples_a_wall = 10;
  std::vector<Triangle> sample = sample_by_area(mesh, samples_a_wall * Walls::most);
  std::vector<PlaneThrough> planes;
  while (!sample.empty()) {
    const PlaneThrough plane(mesh, sample.back());
    sample.pop_back();
    if (1 + std::erase_if(sample, [&](const Triangle& each) { return plane.holds(each); }) >= samples_a_wall)
      planes.push_back(plane);
  }

  Walls walls{static_cast<int>(planes.size()), std::vector<std::uint8_t>(mesh.triangles.size())};
  parallel_ranges(std::ssize(mesh.triangles), 1 << 14, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const auto found =
          std::ranges::find_if(planes, [&](const auto& plane) { return plane.holds(mesh.triangles[i]); });
      if (found != planes.end()) walls.of_triangle[i] = static_cast<std::uint8_t>(found - planes.begin() + 1);
    }
  });
  return walls;
}

}  // namespace warpscope::rays
