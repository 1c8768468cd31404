#include "engine/model/availability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/host_memory.hpp"
#include "core/out_of_memory.hpp"
#include "core/text.hpp"
#include "engine/model/bounds_policy.hpp"

namespace warpscope {
namespace {

std::vector<const Implementation*> fastest_first(const Workload& workload, const Problem& problem) {
  std::vector<const Implementation*> implementations;
  for (const Implementation& implementation : workload.about().implementations)
    implementations.push_back(&implementation);
  std::ranges::stable_sort(implementations, std::greater{}, [&](const Implementation* implementation) {
    return bounds_policy(problem).speed_rank(*implementation);
  });
  return implementations;
}

}  // namespace

bool is_simulated(const Implementation& implementation, const gpu::Probe& probe) {
  return implementation.where == Where::device && probe.simulation;
}

bool suits_simulator(const Workload& workload, const Problem& problem) {
  return workload.jobs().suits_simulator != nullptr && workload.jobs().suits_simulator(problem);
}

std::vector<Job> presets_for(const Workload& workload, const gpu::Probe& probe, bool simulated) {
  if (simulated && probe.simulation && workload.jobs().simulated_presets != nullptr)
    return workload.jobs().simulated_presets();
  return workload.jobs().presets(probe.device ? Where::device : Where::host);
}

std::string refusal(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe) {
  if (implementation.where == Where::device && !probe.device && !is_simulated(implementation, probe))
    return "needs a GPU, and " + probe.problem;
  return implementation.refusal != nullptr ? implementation.refusal(problem) : "";
}

std::string shortage(Where where, double bytes, double reusable) {
  if (bytes == 0) return {};
  // Bands and pictures pass through scratch memory, which is allocated later. A small job has small bands, and must
  // still run under a tight limit on the host's memory.
  const double kept_for_scratch = std::min(3.0 * band_limit_bytes, where == Where::host ? 16 * bytes : HUGE_VAL);
  const double free = (where == Where::host ? free_host_bytes() : gpu::free_device_bytes()) + reusable;
  if (bytes + kept_for_scratch <= free) return {};
  const double room = std::max(free - kept_for_scratch, 0.0);
  const std::string advice = room > 0
                                 ? fmt::format("choose a smaller size, up to {:.2g}% of this one", 99 * room / bytes)
                                 : "close other programs";
  return fmt::format("needs {} of {} memory, and {} is free; {}", format_bytes(bytes),
                     where == Where::host ? "host" : "GPU", format_bytes(room), advice);
}

std::string obstacle(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe) {
  const std::string reason = refusal(implementation, problem, probe);
  return !reason.empty() ? reason : shortage(implementation.where, implementation.memory_bytes(problem));
}

void require_runnable(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe) {
  const std::string reason = obstacle(implementation, problem, probe);
  if (reason.empty()) return;
  std::string message = fmt::format("`{}` {}", implementation.name, reason);
  if (implementation.where == Where::device && !probe.device && !probe.simulation)
    message += "; --on simulator runs it without one, and gives counts in place of a time";
  if (refusal(implementation, problem, probe).empty()) throw OutOfMemory(message);
  throw MachineError(message);
}

std::vector<const Implementation*> runnable(const Workload& workload, const Problem& problem, const gpu::Probe& probe) {
  auto implementations = fastest_first(workload, problem);
  std::erase_if(implementations, [&](const Implementation* implementation) {
    return is_simulated(*implementation, probe) || !obstacle(*implementation, problem, probe).empty();
  });
  return implementations;
}

std::string others_that_fit(const Workload& workload, const Implementation* besides, const Problem& problem,
                            const gpu::Probe& probe) {
  std::vector<std::string> names;
  for (const Implementation* implementation : runnable(workload, problem, probe)) {
    if (implementation != besides && names.size() < 3) names.push_back('`' + implementation->name + '`');
  }
  return names.empty() ? "" : fmt::format("; at this size, {} would fit", fmt::join(names, " or "));
}

const Implementation& fastest(const Workload& workload, const Problem& problem, const gpu::Probe& probe) {
  if (const auto implementations = runnable(workload, problem, probe); !implementations.empty())
    return *implementations.front();
  for (const Implementation* implementation : fastest_first(workload, problem)) {
    if (!is_simulated(*implementation, probe) && refusal(*implementation, problem, probe).empty())
      require_runnable(*implementation, problem, probe);
  }
  throw MachineError("no implementation can run this job on this machine");
}

const Implementation& soonest(const Workload& workload, const Problem& problem, const gpu::Probe& probe) {
  const Implementation& first = fastest(workload, problem, probe);
  if (!first.is_not_worth_compiling || !first.is_not_worth_compiling(problem)) return first;
  const std::vector<const Implementation*> all = runnable(workload, problem, probe);
  return all.size() > 1 ? *all[1] : first;
}

}  // namespace warpscope
