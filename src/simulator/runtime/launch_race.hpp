#pragma once

#include "core/timing.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime {

// Times a launch on the card by the method of the built-in kernels. Each sample starts from the memory as it is now,
// and so does the program afterwards. Throws a Failure.
SampledTime race_launch(Runtime& runtime, const LaunchRequest& request);

}  // namespace warpscope::simulator::runtime
