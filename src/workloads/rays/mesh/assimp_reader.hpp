#pragma once

#include "workloads/rays/mesh/mesh.hpp"
#include "workloads/rays/mesh/vetting.hpp"

namespace warpscope::rays {

// The scene's triangles, placed by its nodes. Points and lines are left out.
RawMesh read_with_assimp(const MeshFile& file, Vetted vetted);

}  // namespace warpscope::rays
