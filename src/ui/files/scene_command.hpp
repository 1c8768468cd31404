#pragma once

#include <string>
#include <vector>

#include "engine/scene/scene.hpp"

// "Copy as command": a scene as the command line that opens it.
namespace warpscope::ui {

// The arguments, after the program's name, that open the scene. They cannot hold any state that the user has edited.
std::vector<std::string> as_arguments(const Scene& scene);
// The whole command as one line, quoted for a POSIX shell.
std::string as_command(const Scene& scene);

}  // namespace warpscope::ui
