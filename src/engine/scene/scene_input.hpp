#pragma once

#include <memory>
#include <stop_token>

#include "engine/scene/scene.hpp"

// Keeps a scene's state from being laid over an input file that has changed since the scene was saved.
namespace warpscope {

// Records in a scene, whose states are already set, what it needs to know of the input that `problem` was made from.
void record_input(Scene& scene, const Problem& problem);

// Makes a scene's problem. If the input has changed or gone, and the scene holds all that a run needs, the scene is
// altered to do without the file, and gets a notice that says so. Otherwise a changed input throws BadInput.
std::shared_ptr<const Problem> prepare_scene(Scene& scene, const std::stop_token& stop = {});

}  // namespace warpscope
