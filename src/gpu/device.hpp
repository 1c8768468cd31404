#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace warpscope::gpu {

constexpr int needed_driver_version = 13000;

struct Device {
  std::string name;
  int compute_capability = 0;  // 90 for 9.0
  int multiprocessors = 0;
  std::int64_t memory_bytes = 0;
  std::int64_t l2_bytes = 0;
  bool has_watchdog = false;  // it drives a screen, so the system resets it after a long launch
};

class SimulatedGpu;

// The simulator as a stand-in for a GPU. It runs the GPU implementations, and gives counts but no times.
struct Simulation {
  enum class Checks {
    all,    // it runs every kernel, those that paint and compare too
    quick,  // it runs only the implementations' kernels, and cannot tell what was never written
  };

  Checks checks = Checks::all;
  Device device;
  std::shared_ptr<SimulatedGpu> gpu;  // CUDA's calls go to it for as long as any copy of this lives
};

// The result of trying to start CUDA: a usable device, or the reason why there is none.
struct Probe {
  std::optional<Device> device;
  bool present = false;                  // there is an NVIDIA GPU or driver, usable or not
  int driver_version = 0;                // the newest CUDA that the driver runs: 13000 for 13.0, 0 with no driver
  double free_bytes = 0;                 // device memory free once CUDA had started, before any allocation of ours
  std::string problem;                   // why there is no device
  std::string advice;                    // what the user can do about that
  std::optional<Simulation> simulation;  // only if there is no device
};

// Starts CUDA on the first visible GPU and runs a kernel there. Any failure gives a probe without a device.
Probe probe();

// Adds a simulation to a probe that has no device. A process can have only one at a time.
Probe with_simulator(Probe probe, Simulation::Checks checks);

// Undoes what probe() started, so that another process can have the card. Nothing may still be using CUDA.
void release_device();

double free_device_bytes();

}  // namespace warpscope::gpu
