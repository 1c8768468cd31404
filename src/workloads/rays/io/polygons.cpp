#include "workloads/rays/io/polygons.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace warpscope::rays {
namespace {

// Cuts off one ear at a time: a corner whose triangle turns as the polygon does, and holds no other corner.
class EarClipper {
 public:
  EarClipper(std::span<const std::uint32_t> corners, std::span<const glm::dvec3> vertices)
      : ring_(corners.begin(), corners.end()), vertices_(vertices) {
    for (std::size_t at = 2; at < ring_.size(); ++at) normal_ += twice_area(ring_[0], ring_[at - 1], ring_[at]);
  }

  void add_triangles(std::vector<Triangle>& triangles, const MeshFile& file) && {
    for (std::size_t at = 1, misses = 0; ring_.size() > 3; at %= ring_.size()) {
      const Triangle ear{ring_[(at + ring_.size() - 1) % ring_.size()], ring_[at], ring_[(at + 1) % ring_.size()]};
      // An outline that crosses itself may have no ear. The rest of it is then cut as it comes.
      if (misses <= ring_.size() && !is_ear(ear)) {
        ++misses;
        ++at;
        continue;
      }
      file.check_not_cancelled();
      if (misses <= ring_.size()) misses = 0;
      triangles.push_back(ear);
      ring_.erase(ring_.begin() + static_cast<std::ptrdiff_t>(at));
    }
    triangles.push_back({ring_[0], ring_[1], ring_[2]});
  }

 private:
  [[nodiscard]] glm::dvec3 twice_area(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return glm::cross(vertices_[b] - vertices_[a], vertices_[c] - vertices_[a]);
  }
  [[nodiscard]] double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return glm::dot(twice_area(a, b, c), normal_);
  }

  [[nodiscard]] bool is_ear(const Triangle& ear) const {
    const auto is_inside = [&](std::uint32_t other) {
      // A polygon with a hole comes back to the same places, along the cut that joins the hole to its outline.
      const auto is_there = [&](std::uint32_t corner) { return vertices_[corner] == vertices_[other]; };
      return turn(ear[2], ear[0], other) >= 0 && turn(ear[0], ear[1], other) >= 0 && turn(ear[1], ear[2], other) >= 0 &&
             std::ranges::none_of(ear, is_there);
    };
    return turn(ear[0], ear[1], ear[2]) > 0 && std::ranges::none_of(ring_, is_inside);
  }

  std::vector<std::uint32_t> ring_;
  std::span<const glm::dvec3> vertices_;
  glm::dvec3 normal_{};
};

}  // namespace

std::vector<Triangle> Polygons::triangles(std::span<const glm::dvec3> vertices, const MeshFile& file) const {
  std::vector<Triangle> all;
  all.reserve(corners_.size() - 2 * ends_.size());
  for (std::size_t begin = 0; const std::size_t end : ends_) {
    const std::span corners = std::span(corners_).subspan(begin, end - begin);
    if (corners.size() == 3) {
      all.push_back({corners[0], corners[1], corners[2]});
    } else {
      EarClipper(corners, vertices).add_triangles(all, file);
    }
    begin = end;
  }
  return all;
}

}  // namespace warpscope::rays
