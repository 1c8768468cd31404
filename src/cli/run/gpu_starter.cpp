#include "cli/run/gpu_starter.hpp"

#include <algorithm>
#include <chrono>

#include "core/host.hpp"
#include "engine/model/availability.hpp"

namespace warpscope::cli {
namespace {

// To start CUDA, and to end it when the program exits.
constexpr double cuda_seconds = 0.4;

bool host_is_sooner(const Workload& workload, const Problem& problem) {
  return workload.about().host_estimate.core_seconds(problem) < cuda_seconds * host_threads() &&
         std::ranges::any_of(
             runnable(workload, problem, {}),
             [&](const Implementation* each) { return each != &workload.reference(); });
}

}  // namespace

GpuStarter::GpuStarter(const Request& request, std::string_view implementation)
    : workload_(request.workload()),
      may_choose_(implementation == "auto" && !request.on_gpu && !request.gpu &&
                  workload_.about().host_estimate.core_seconds != nullptr) {
  if (implementation != "auto" && workload_.implementation(implementation).where == Where::host) return;
  const std::chrono::duration<double> patience(may_choose_ ? workload_.about().host_estimate.patience_seconds : 0);
  probe_ = std::async(std::launch::async, [&request, patience, wanted = wanted_.get_future()]() mutable {
    const bool starts = wanted.wait_for(patience) != std::future_status::ready || wanted.get();
    return starts ? requested_gpu(request, gpu::Simulation::Checks::quick) : gpu::Probe{};
  });
}

gpu::Probe GpuStarter::probe_for(const Problem& problem) && {
  if (!probe_.valid()) return {};
  const bool wanted = !may_choose_ || !host_is_sooner(workload_, problem);
  wanted_.set_value(wanted);
  // CUDA may have started during a long read. The job is still left to the CPU, so that its implementation does not
  // depend on how long the reading took.
  return wanted ? probe_.get() : gpu::Probe{};
}

}  // namespace warpscope::cli
