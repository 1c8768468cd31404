#pragma once

#include "core/error.hpp"

namespace warpscope {

// There is not enough host or device memory. It has a type of its own because the caller may go on with a smaller job.
class OutOfMemory : public MachineError {
 public:
  using MachineError::MachineError;
};

}  // namespace warpscope
