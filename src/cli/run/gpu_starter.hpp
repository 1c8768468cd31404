#pragma once

#include <future>
#include <string_view>

#include "cli/request.hpp"

namespace warpscope::cli {

// Starting CUDA takes about a third of a second. So a command starts it while the input is being read, and not at all
// if the CPU would finish the job sooner.
class GpuStarter {
 public:
  // Make it before reading the input. `implementation` may be `auto`.
  GpuStarter(const Request& request, std::string_view implementation);

  // The GPU that the job is to use. The probe is empty if the job is for the CPU.
  gpu::Probe probe_for(const Problem& problem) &&;

 private:
  const Workload& workload_;
  bool may_choose_;
  std::future<gpu::Probe> probe_;
  // Whether the GPU is wanted. It is destroyed first, which ends the wait of the thread that `probe_` joins.
  std::promise<bool> wanted_;
};

}  // namespace warpscope::cli
