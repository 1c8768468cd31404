#pragma once

#include <filesystem>

#include "engine/model/workload_list.hpp"
#include "engine/scene/scene.hpp"

namespace warpscope {

// Throws BadInput unless the name ends in .json.
void check_scene_name(const std::filesystem::path& path);

// An input file in the scene's folder, or below it, is named from there, so that they can move together.
void write_scene(const Scene& scene, const std::filesystem::path& path);

// `document` is what read_document() made of `path`. A pane may name one of its workload's implementations, or one of
// `further`. Throws BadInput.
Scene read_scene(const Json& document, const std::filesystem::path& path, const WorkloadList& workloads,
                 const std::vector<const Implementation*>& further = {});

}  // namespace warpscope
