#pragma once

#include "core/error.hpp"

namespace warpscope::gpu {

// The simulator found a fault in one of our own kernels or copies.
class SimulatedFault : public MachineError {
 public:
  using MachineError::MachineError;
};

// One of our own kernels uses something that the simulator lacks.
class CannotSimulate : public MachineError {
 public:
  using MachineError::MachineError;
};

}  // namespace warpscope::gpu
