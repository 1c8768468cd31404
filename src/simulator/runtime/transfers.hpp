#pragma once

#include <optional>

#include "simulator/runtime/runtime.hpp"

// Checks and does copies and fills. Those of the calls that end in Async have a stream, and the others have none.
namespace warpscope::simulator::runtime {

void copy(Runtime& runtime, const cudaMemcpy3DParms& request, std::optional<cudaStream_t> stream);

void fill(Runtime& runtime, const cudaPitchedPtr& to, int value, const cudaExtent& extent,
          std::optional<cudaStream_t> stream);

}  // namespace warpscope::simulator::runtime
