#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "gpu/launch_watch.hpp"

namespace warpscope::gpu {

// What the CUDA runtime says of one kernel, and how it was used.
struct KernelFacts {
  std::string name;
  int registers = 0;              // a thread
  std::int64_t local_bytes = 0;   // a thread
  std::int64_t shared_bytes = 0;  // a block, static and dynamic
  std::int64_t threads = 0;       // a block
  std::int64_t blocks = 0;        // of its largest launch
  int resident_blocks = 0;        // that a multiprocessor can hold
  double occupancy = 0;           // their warps, as a share of the most that it can hold
  std::string occupancy_limit;    // "registers", "shared memory" or "block size"; empty if it is full
  double launches = 0;
  double seconds_a_launch = 0;
};

// Fills in all but the last two.
KernelFacts facts_of(const void* kernel, const LaunchShape& shape);

// A demangled kernel's name without its scope, arguments and parameters. One that runs a lambda also names the function
// that the lambda is in.
std::string short_name(std::string_view demangled);

}  // namespace warpscope::gpu
