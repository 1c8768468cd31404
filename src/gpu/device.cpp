#include "gpu/device.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "core/host_memory.hpp"
#include "gpu/check.hpp"
#include "gpu/simulated/simulated_gpu.hpp"
#include "gpu/test_kernels.hpp"

namespace warpscope::gpu {
namespace {

constexpr int oldest_capability = 75;

// Looks for an NVIDIA card on the PCI bus. CUDA alone cannot tell a card without a driver from no card at all.
bool nvidia_card_on_bus() {
  std::error_code no_bus;
  for (const auto& card : std::filesystem::directory_iterator("/sys/bus/pci/devices", no_bus)) {
    std::string vendor;
    std::string kind;
    std::ifstream(card.path() / "vendor") >> vendor;
    std::ifstream(card.path() / "class") >> kind;
    if (vendor == "0x10de" && kind.starts_with("0x03")) return true;
  }
  return false;
}

void explain(Probe& result, cudaError_t status, int capability) {
  result.problem = fmt::format("CUDA did not start: {}", cudaGetErrorString(status));
  if (!result.present) {
    result.problem = "no NVIDIA GPU was found";
    result.advice = "the CPU implementations and the simulator work without one";
  } else if (result.driver_version < needed_driver_version) {
    result.problem = result.driver_version == 0 ? "the NVIDIA driver is not loaded" : "the NVIDIA driver is too old";
    result.advice = "install driver 580 or later";
  } else if (capability != 0 && capability < oldest_capability) {
    result.problem = fmt::format("the GPU has compute capability {}.{}", capability / 10, capability % 10);
    result.advice = "CUDA 13 needs 7.5 or later";
  } else if (status == cudaErrorNoKernelImageForDevice) {
    result.advice = "this build is for another GPU: delete the build folder and build again on this machine";
  } else {
    result.advice = "check CUDA_VISIBLE_DEVICES, and that nvidia-smi shows a GPU with free memory";
  }
}

}  // namespace

Probe probe() {
  Probe result;
  cudaDeviceProp properties{};
  cudaError_t status = cudaDriverGetVersion(&result.driver_version);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, 0);
  if (status == cudaSuccess) status = run_empty_kernel();

  const int capability = properties.major * 10 + properties.minor;
  result.present = result.driver_version != 0 || nvidia_card_on_bus();
  if (status == cudaSuccess) {
    int has_watchdog = 0;
    static_cast<void>(cudaDeviceGetAttribute(&has_watchdog, cudaDevAttrKernelExecTimeout, 0));
    result.device = {.name = properties.name,
                     .compute_capability = capability,
                     .multiprocessors = properties.multiProcessorCount,
                     .memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem),
                     .l2_bytes = properties.l2CacheSize,
                     .has_watchdog = has_watchdog != 0};
    result.free_bytes = free_device_bytes();
  } else {
    explain(result, status, capability);
  }
  return result;
}

Probe with_simulator(Probe probe, Simulation::Checks checks) {
  auto gpu = std::make_shared<SimulatedGpu>(checks == Simulation::Checks::quick);
  const cudaDeviceProp& card = gpu->properties();
  probe.simulation = {checks,
                      {.name = "the simulator",
                       .compute_capability = card.major * 10 + card.minor,
                       .multiprocessors = card.multiProcessorCount,
                       .l2_bytes = card.l2CacheSize},
                      std::move(gpu)};
  return probe;
}

void release_device() { check(cudaDeviceReset(), "letting go of the GPU"); }

double free_device_bytes() {
  // At worst, the simulator's checks take so many bytes for each of the device's.
  constexpr double simulated_overhead = 20;
  if (SimulatedGpu::in_use() != nullptr) return free_host_bytes() / simulated_overhead;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return static_cast<double>(free);
}

}  // namespace warpscope::gpu
