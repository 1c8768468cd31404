#include "cli/simulated_launches.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/inspect_json.hpp"
#include "cli/terminal.hpp"
#include "core/text.hpp"
#include "gpu/kernel_facts.hpp"
#include "inspect/transcript.hpp"

namespace warpscope::cli {

void SimulatedLaunches::add(const gpu::Operation& operation) {
  if (operation.simulated == nullptr) return;
  const simulator::LaunchResult& result = *operation.simulated;
  ++count_;
  counts_.add(operation.kernel, result);
  if (launches_.size() == inspect::Transcript::most_launches) return;

  const auto stream = std::ranges::find(streams_, operation.stream) - streams_.begin();
  if (stream == std::ssize(streams_)) streams_.push_back(operation.stream);
  const auto& grid = operation.shape.grid;
  const auto& block = operation.shape.block;
  launches_.push_back({{.kernel = gpu::kernel_name(operation.kernel),
                        .grid = {grid[0], grid[1], grid[2]},
                        .block = {block[0], block[1], block[2]},
                        .shared_bytes = gpu::static_shared_bytes(operation.kernel) + operation.shape.shared_bytes,
                        .stream = static_cast<int>(stream + 1),
                        .simulated_blocks = result.simulated_blocks,
                        .counters = result.counters,
                        .lines = result.lines}});
}

void SimulatedLaunches::write_json(std::ostream& out, Json others) const {
  others["launch_count"] = count_;
  write_with_launches(out, others, launches_);
  out << '\n';
}

std::string SimulatedLaunches::table() const {
  std::vector<std::vector<std::string>> rows{
      {"kernel", "global requests", "sectors", "shared requests", "bank conflicts", "active lanes"}};
  for (const gpu::KernelCounts& kernel : counts_.kernels) {
    const simulator::Counters& total = kernel.total;
    rows.push_back({kernel.name, format_count(total.global_requests()), format_count(total.global_sectors()),
                    format_count(total.shared_requests), format_count(total.bank_conflicts),
                    fmt::format("{:.1f}", total.active_lanes())});
  }
  return format_table(rows, "<>>>>>");
}

}  // namespace warpscope::cli
