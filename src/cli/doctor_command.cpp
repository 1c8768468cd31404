#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "engine/data/context.hpp"
#include "render/window.hpp"

namespace warpscope::cli {
namespace {

struct Finding {
  std::string key;
  std::string title;
  bool ok = false;
  std::string found;
  std::string advice;
};

Finding examine_gpu(const gpu::Probe& probe) {
  if (!probe.device) return {"gpu", "GPU", false, probe.problem, probe.advice};
  const gpu::Device& device = *probe.device;
  return {"gpu", "GPU", true,
          fmt::format("{}, compute capability {}.{}, {} multiprocessors, {} free of {}", device.name,
                      device.compute_capability / 10, device.compute_capability % 10, device.multiprocessors,
                      format_bytes(gpu::free_device_bytes()), format_bytes(static_cast<double>(device.memory_bytes)))};
}

Finding examine_driver(const gpu::Probe& probe) {
  const int version = probe.driver_version;
  const bool ok = version >= gpu::needed_driver_version;
  const std::string found =
      version == 0 ? "no NVIDIA driver is loaded" : fmt::format("runs CUDA {}.{}", version / 1000, version % 1000 / 10);
  return {"driver", "Driver", ok, found, ok ? "" : "the GPU implementations need NVIDIA driver 580 or later"};
}

std::vector<Finding> examine_display(const gpu::Probe& probe) {
  using render::DisplayPath;
  try {
    const render::Window window({.size = glm::ivec2(64), .visible = false});
    const render::Display display = render::choose_display(probe, std::nullopt);
    std::string advice;
    if (display.path == DisplayPath::cpu) advice = "the window works, with the CPU implementations";
    if (display.path == DisplayPath::copy) {
      advice =
          "the window works, with one more copy a frame; on a hybrid laptop, set __NV_PRIME_RENDER_OFFLOAD=1 and "
          "__GLX_VENDOR_LIBRARY_NAME=nvidia";
    }
    return {{"opengl", "OpenGL", true, window.renderer()},
            {"display_path", "Display path", display.path == DisplayPath::interop,
             fmt::format("{}: {}", name_of(display.path), display.reason), advice}};
  } catch (const render::NoWindow& error) {
    return {{"opengl", "OpenGL", false, describe(error),
             "the window needs a desktop, or ssh -X, and an OpenGL 3.3 driver such as Mesa"},
            {"display_path", "Display path", false, "none",
             "the commands work without one, and --screenshot saves a picture"}};
  }
}

}  // namespace

ExitStatus doctor_command(const Request& request, std::ostream& out) {
  const gpu::Probe probe = gpu::probe();
  std::vector<Finding> findings{
      {"cpu", "CPU", true,
       fmt::format("{}, {} free", hardware_name(probe, Where::host), format_bytes(free_host_bytes()))},
      examine_gpu(probe),
      examine_driver(probe)};
  for (Finding& finding : examine_display(probe)) findings.push_back(std::move(finding));

  Json json;
  std::vector<std::vector<std::string>> rows;
  for (const Finding& finding : findings) {
    json[finding.key] = {{"ok", finding.ok}, {"found", finding.found}, {"advice", finding.advice}};
    rows.push_back({finding.title, finding.found});
    if (!finding.advice.empty()) rows.push_back({"", "-> " + finding.advice});
  }
  out << (request.json ? format_json(json) : format_table(rows, "<<"));
  return ExitStatus::done;
}

}  // namespace warpscope::cli
