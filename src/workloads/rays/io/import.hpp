#pragma once

#include <filesystem>
#include <stop_token>

#include "workloads/rays/model/mesh.hpp"

namespace warpscope::rays {

// Reads STL, OBJ, PLY, glTF or GLB in the file's own units and axes, with node transforms and instances applied.
RawMesh read_mesh(const std::filesystem::path& path, const std::stop_token& stop = {});

}  // namespace warpscope::rays
