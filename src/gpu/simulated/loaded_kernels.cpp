#include "gpu/simulated/loaded_kernels.hpp"

#include <fmt/format.h>

#include <cstring>

#include "gpu/simulated/errors.hpp"

namespace warpscope::gpu {
namespace {

// nvcc gives the path on the machine that built us, and NVRTC one from the top of src/. A library's path is left
// absolute, which is how the device tells it from ours.
std::string embedded_name(const std::string& path) {
  for (const std::string layer : {"/workloads/", "/engine/", "/gpu/", "/core/"}) {
    if (const std::size_t at = path.rfind("/src" + layer); at != std::string::npos) return path.substr(at + 1);
    if (path.starts_with(layer)) return "src" + path;
  }
  return path;
}

simulator::Extent extent_of(const std::array<unsigned, 3>& sizes) { return {sizes[0], sizes[1], sizes[2]}; }

}  // namespace

LoadedKernels::LoadedKernels(int compute_capability) : LoadedKernels(compute_capability, embedded_name) {}

LoadedKernels::LoadedKernels(int compute_capability, FileNamer name_of)
    : compute_capability_(compute_capability), name_of_(std::move(name_of)), device_({.library_folders = {"/"}}) {}

LoadedKernels::Loaded LoadedKernels::load(const void* kernel) {
  const KernelCode code = code_of(kernel);
  if (!modules_.contains(code.binary)) {
    ptx::Module module = ptx::read_module(code.binary->ptx_for(compute_capability_));
    for (std::string& file : module.files) file = name_of_(file);
    const int architecture = module.target;
    modules_[code.binary] = {{device_.load(std::move(module))}, architecture};
  }
  const Loaded& module = modules_.at(code.binary);
  const std::pair key(module.id.module, code.symbol);
  if (!kernels_.contains(key)) {
    const std::optional<simulator::KernelId> id = device_.kernel(module.id.module, code.symbol);
    if (!id) throw CannotSimulate("the kernel's PTX is not in this program");
    kernels_[key] = *id;
  }
  return {kernels_.at(key), module.architecture};
}

simulator::Launch LoadedKernels::describe(const void* kernel, const LaunchShape& shape, void** arguments) {
  const simulator::KernelFacts& known = facts(kernel);
  simulator::Launch launch{.grid = extent_of(shape.grid),
                           .block = extent_of(shape.block),
                           .dynamic_shared_bytes = shape.shared_bytes,
                           .arguments = std::vector<std::byte>(known.argument_bytes)};
  if (arguments == nullptr) return launch;
  for (const auto& [offset, bytes] : known.parameters) std::memcpy(&launch.arguments[offset], *arguments++, bytes);
  return launch;
}

simulator::LaunchResult LoadedKernels::run(const void* kernel, const simulator::Launch& launch) {
  simulator::LaunchResult result = device_.launch(load(kernel).id, launch);
  if (result.refusal) throw CannotSimulate(fmt::format("the simulator lacks {}", result.refusal->what));
  return result;
}

}  // namespace warpscope::gpu
