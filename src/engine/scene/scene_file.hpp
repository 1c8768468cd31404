#pragma once

#include <filesystem>

#include "engine/model/workload_list.hpp"
#include "engine/scene/scene.hpp"

namespace warpscope {

// Throws BadInput unless the name ends in .json.
void check_scene_name(const std::filesystem::path& path);

// An input file in or below the scene's folder is saved as a relative path, so that the two can be moved together.
void write_scene(const Scene& scene, const std::filesystem::path& path);

// `document` is the result of read_document(path). A pane may name one of its workload's implementations, or one of
// those in `further`. Throws BadInput.
Scene read_scene(const Json& document, const std::filesystem::path& path, const WorkloadList& workloads,
                 const std::vector<const Implementation*>& further = {});

}  // namespace warpscope
