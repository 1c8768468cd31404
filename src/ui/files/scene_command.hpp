#pragma once

#include <string>
#include <vector>

#include "engine/scene/scene.hpp"

// "Copy as command": a scene as the command line that opens it.
namespace warpscope::ui {

// The arguments that open the scene, without its edited states, after the program's name.
std::vector<std::string> as_arguments(const Scene& scene);
// One line for a POSIX shell.
std::string as_command(const Scene& scene);

}  // namespace warpscope::ui
