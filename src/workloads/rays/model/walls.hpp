#pragma once

#include <cstdint>
#include <vector>

#include "workloads/rays/mesh/mesh.hpp"

namespace warpscope::rays {

// A wall is a plane that holds at least a twenty-fifth of a mesh's area.
struct Walls {
  static constexpr int most = 25;

  int count = 0;
  std::vector<std::uint8_t> of_triangle;  // numbered from 1; 0 for a triangle in no wall
};

Walls find_walls(const Mesh& mesh);

}  // namespace warpscope::rays
