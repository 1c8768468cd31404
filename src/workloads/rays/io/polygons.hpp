#pragma once

#include <span>
#include <vector>

#include "workloads/rays/io/mesh_file.hpp"

namespace warpscope::rays {

// A file's faces, which may be concave. They are cut into triangles only once all their vertices have been read.
class Polygons {
 public:
  void add_corner(std::uint32_t vertex) { corners_.push_back(vertex); }
  void end_polygon() { ends_.push_back(corners_.size()); }

  [[nodiscard]] std::vector<Triangle> triangles(std::span<const glm::dvec3> vertices, const MeshFile& file) const;

 private:
  std::vector<std::uint32_t> corners_;
  std::vector<std::size_t> ends_;
};

}  // namespace warpscope::rays
