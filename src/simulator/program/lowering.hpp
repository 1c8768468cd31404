#pragma once

#include "simulator/program/kernel_builder.hpp"

namespace warpscope::simulator {

// An instruction that is not simulated becomes an operation that refuses, since programs often hold code that they
// never run.
Routine lower(ptx::Function function, KernelBuilder& kernel);

}  // namespace warpscope::simulator
