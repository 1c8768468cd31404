#pragma once

#include <functional>

#include "gpu/arithmetic.hpp"
#include "gpu/device.hpp"
#include "gpu/stream.hpp"

namespace warpscope::gpu {

// This GPU's measured peak rates, which no kernel can exceed. They are the roof of the roofline plot.
struct Ceilings {
  double copy_bytes_per_second = 0;  // device to device, bytes read plus bytes written
  double logic_per_second = 0;       // LOP3, the three-input logic instruction, counted for each thread
  double fp32_per_second = 0;        // fused multiply-adds, likewise
  double fp64_per_second = 0;

  [[nodiscard]] double per_second(Arithmetic kind) const {
    if (kind == Arithmetic::logic) return logic_per_second;
    return kind == Arithmetic::fp32 ? fp32_per_second : fp64_per_second;
  }
};

// Measures the peak rates with device-to-device copies and the kernels of test_kernels.cu. If `between_samples` is
// given, it is called before each timed sample, when the GPU may be used for something else.
Ceilings measure_ceilings(const Device& device, const Stream& stream,
                          const std::function<void()>& between_samples = {});

}  // namespace warpscope::gpu
