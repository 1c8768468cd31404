#include "engine/model/availability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/host.hpp"
#include "core/out_of_memory.hpp"
#include "core/text.hpp"

namespace warpscope {
namespace {

std::vector<const Implementation*> fastest_first(const Workload& workload, const Problem& problem) {
  std::vector<const Implementation*> rows;
  for (const Implementation& row : workload.about().implementations) rows.push_back(&row);
  std::ranges::stable_sort(rows, std::greater{}, [&](const Implementation* row) {
    return row->speed_rank + (problem.unbounded ? row->unbounded_bonus : 0);
  });
  return rows;
}

}  // namespace

std::string refusal(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe) {
  if (implementation.where == Where::device && !probe.device) return "needs a GPU, and " + probe.problem;
  return implementation.refusal != nullptr ? implementation.refusal(problem) : "";
}

std::string shortage(Where where, double bytes, double reusable) {
  if (bytes == 0) return {};
  // Bands and pictures pass through scratch memory, which is allocated later.
  constexpr double kept_for_scratch = 3.0 * band_limit_bytes;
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
  const std::string message = fmt::format("`{}` {}", implementation.name, reason);
  if (refusal(implementation, problem, probe).empty()) throw OutOfMemory(message);
  throw MachineError(message);
}

std::vector<const Implementation*> runnable(const Workload& workload, const Problem& problem, const gpu::Probe& probe) {
  auto rows = fastest_first(workload, problem);
  std::erase_if(rows, [&](const Implementation* row) { return !obstacle(*row, problem, probe).empty(); });
  return rows;
}

std::string others_that_fit(const Workload& workload, const Implementation* besides, const Problem& problem,
                            const gpu::Probe& probe) {
  std::vector<std::string> names;
  for (const Implementation* row : runnable(workload, problem, probe)) {
    if (row != besides && names.size() < 3) names.push_back('`' + row->name + '`');
  }
  return names.empty() ? "" : fmt::format("; at this size, {} would fit", fmt::join(names, " or "));
}

const Implementation& fastest(const Workload& workload, const Problem& problem, const gpu::Probe& probe) {
  if (const auto rows = runnable(workload, problem, probe); !rows.empty()) return *rows.front();
  for (const Implementation* row : fastest_first(workload, problem)) {
    if (refusal(*row, problem, probe).empty()) require_runnable(*row, problem, probe);
  }
  throw MachineError("no implementation can run this job on this machine");
}

}  // namespace warpscope
