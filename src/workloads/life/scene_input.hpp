#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::life {

// A scene that holds a board needs only three things of the pattern's file: the board's size, its place in Golly's
// coordinates, and its first generation.
SceneInput scene_input();

}  // namespace warpscope::life
