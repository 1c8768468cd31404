#pragma once

#include <stop_token>

#include "program/recording.hpp"
#include "simulator/execution/device.hpp"

namespace warpscope::program {

// A captured launch, loaded into the simulator. Each run() starts from the arrays as they were before that launch, and
// changes nothing, so no kernel can harm the process.
class LaunchReplay {
 public:
  // The launch must have been captured. `threads` is as in Device::Options.
  LaunchReplay(const Recording& recording, std::int64_t number, int threads = 0);

  // As the program made it. Choose blocks, or ask for a recording, before run().
  simulator::Launch launch;

  // It ends at a time limit after `seconds`. The lines of its result have the user's names for their files. Throws
  // Cancelled, after which it cannot be used again.
  simulator::LaunchResult run(double seconds, const std::stop_token& stop);

  [[nodiscard]] const simulator::KernelFacts& facts() { return device_.facts(kernel_); }

 private:
  simulator::Region region_of(const simulator::ArrayState& state);

  const Recording& recording_;
  std::exception_ptr failure_;  // of reading an array, which happens on the simulator's threads
  simulator::Device device_;
  simulator::KernelId kernel_;
};

}  // namespace warpscope::program
