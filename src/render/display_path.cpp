#include "render/display_path.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "render/shared_buffer.hpp"

namespace warpscope::render {

std::string_view name_of(DisplayPath path) {
  if (path == DisplayPath::interop) return "interop";
  return path == DisplayPath::copy ? "copy" : "cpu";
}

std::optional<DisplayPath> parse_display_path(std::string_view name) {
  if (name == "auto") return std::nullopt;
  for (const DisplayPath path : {DisplayPath::interop, DisplayPath::copy, DisplayPath::cpu}) {
    if (name == name_of(path)) return path;
  }
  throw BadInput(fmt::format("display-path cannot be {}: give one of auto, interop, copy, cpu", quote(name)));
}

gpu::Probe probe_for(std::optional<DisplayPath> forced) {
  if (forced == DisplayPath::cpu) return {.problem = "--display-path cpu leaves it off"};
  return gpu::probe();
}

Display choose_display(const gpu::Probe& probe, std::optional<DisplayPath> forced) {
  if (forced == DisplayPath::cpu) return {DisplayPath::cpu, "as asked"};
  if (!probe.device) {
    if (!forced) return {DisplayPath::cpu, probe.problem};
    throw MachineError(fmt::format("the {} display path needs a GPU, and {}; leave out --display-path",
                                   name_of(*forced), probe.problem));
  }
  if (forced == DisplayPath::copy) return {DisplayPath::copy, "as asked"};
  try {
    const GlBuffer buffer(4096);
    SharedBuffer trial(buffer);
    trial.map();
    trial.unmap();
    return {DisplayPath::interop, "kernels write into OpenGL's buffers"};
  } catch (const MachineError& error) {
    if (forced) throw;
    // The advice after the semicolon is cut off. It is meant for a fault, and falling back to the copy path is none.
    const std::string message = error.what();
    return {DisplayPath::copy, message.substr(0, message.rfind(';'))};
  }
}

}  // namespace warpscope::render
