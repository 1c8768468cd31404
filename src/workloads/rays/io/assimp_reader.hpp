#pragma once

#include "workloads/rays/io/vetting.hpp"
#include "workloads/rays/model/mesh.hpp"

namespace warpscope::rays {

// The scene's triangles, placed by its nodes. Points and lines are left out.
RawMesh read_with_assimp(const MeshFile& file, Vetted vetted);

}  // namespace warpscope::rays
