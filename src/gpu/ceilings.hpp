#pragma once

#include "gpu/device.hpp"
#include "gpu/stream.hpp"

namespace warpscope::gpu {

// The rates that no kernel on this card can pass.
struct Ceilings {
  double copy_bytes_per_second = 0;  // device to device, bytes read plus bytes written
  double logic_per_second = 0;       // LOP3, the three-input logic instruction, counted for each thread
};

Ceilings measure_ceilings(const Device& device, const Stream& stream);

}  // namespace warpscope::gpu
