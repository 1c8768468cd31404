#pragma once

#include "cli/request.hpp"
#include "render/window.hpp"
#include "ui/shell/shell.hpp"

namespace warpscope::cli {

// Runs the window as --frames, --drag and --race ask, and reports how long its frames took. Null if it was closed
// before anything had loaded.
Json time_frames(const Request& request, ui::Shell& shell, render::Window& window);

}  // namespace warpscope::cli
