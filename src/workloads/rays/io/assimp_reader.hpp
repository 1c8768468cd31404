#pragma once

#include "workloads/rays/io/validation.hpp"
#include "workloads/rays/model/mesh.hpp"

namespace warpscope::rays {

// Reads a validated file's triangles, with the transforms of its nodes applied. Points and lines are left out.
RawMesh read_with_assimp(const MeshFile& file, ValidatedMesh validated);

}  // namespace warpscope::rays
