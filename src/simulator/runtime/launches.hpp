#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime {

// Checks a launch, runs it in the Device, reports what that found, and hands it to the back end.
void launch_kernel(Runtime& runtime, LaunchRequest request);

}  // namespace warpscope::simulator::runtime
