#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "user_code/worker/protocol.hpp"

namespace warpscope::user_code {

// A worker's memory, as the program may read it during a pause.
struct PausedMemory {
  std::function<void(Address, std::span<std::byte>)> get;
  std::function<Allocation(Address)> allocation_at;  // of no bytes if there is none
};

// In the worker: tells the program of the launch that is about to be made, and serves its requests until it says to
// resume. `arguments` is as for cudaLaunchKernel.
void pause_before_launch(std::string_view symbol, const gpu::LaunchShape& shape, void* const* arguments,
                         const TransferBuffer& transfer, const PausedMemory& memory);

}  // namespace warpscope::user_code
