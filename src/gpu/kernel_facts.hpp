#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/counts.hpp"
#include "gpu/launch_watch.hpp"

namespace warpscope::gpu {

// What the CUDA runtime reports about one kernel, and how the kernel was launched.
struct KernelFacts {
  std::string name;
  int registers = 0;              // per thread
  std::int64_t local_bytes = 0;   // per thread
  std::int64_t shared_bytes = 0;  // per block, static and dynamic
  std::int64_t threads = 0;       // per block
  std::int64_t blocks = 0;        // in its largest launch
  int resident_blocks = 0;        // the blocks that one multiprocessor can hold at once
  double occupancy = 0;           // the warps of those blocks, as a share of a multiprocessor's limit
  std::string occupancy_limit;    // "registers", "shared memory" or "block size"; empty at full occupancy
  double launches = 0;
  double seconds_a_launch = 0;
  const void* kernel = nullptr;        // its handle, in the process that launched it
  std::optional<KernelCounts> counts;  // of one step, if the simulator has replayed it
};

// Fills in everything except `launches` and `seconds_a_launch`, which only a trace knows.
KernelFacts facts_of(const void* kernel, const LaunchShape& shape);

std::int64_t static_shared_bytes(const void* kernel);

// A demangled kernel's name without its scope, arguments and parameters. One that runs a lambda also names the function
// that the lambda is in.
std::string short_name(std::string_view demangled);
std::string name_of_symbol(const char* mangled);

}  // namespace warpscope::gpu
