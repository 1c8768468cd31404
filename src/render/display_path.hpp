#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpu/device.hpp"

namespace warpscope::render {

// How pictures reach the screen.
enum class DisplayPath {
  interop,  // kernels write into mapped OpenGL buffers
  copy,     // kernels paint, and the picture goes through the host
  cpu,      // no CUDA at all
};

std::string_view name_of(DisplayPath path);
// Parses the value of --display-path. Returns nothing for "auto", and throws BadInput for an unknown name.
std::optional<DisplayPath> parse_display_path(std::string_view name);

// Starts CUDA, unless the `cpu` path is forced.
gpu::Probe probe_for(std::optional<DisplayPath> forced);

// The display path in use, and why it was chosen, in words for the user.
struct Display {
  DisplayPath path = DisplayPath::cpu;
  std::string reason;
};

// Tries the paths on the current OpenGL context, best first. Throws MachineError if a forced one does not work.
Display choose_display(const gpu::Probe& probe, std::optional<DisplayPath> forced);

}  // namespace warpscope::render
