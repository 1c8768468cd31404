#include "inspect/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "core/text.hpp"
#include "inspect/names.hpp"
#include "simulator/model/lanes.hpp"

namespace warpscope::inspect {
namespace {

using simulator::Counters;

double ratio_of(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

// A sentence on one kind of cost. It is empty if the line has none of that kind.
struct Cost {
  std::string sentence;
  bool is_waste = false;
};

std::string size_text(std::int64_t bytes) {
  return bytes < 1024 ? counted(bytes, "byte", "bytes") : format_bytes(static_cast<double>(bytes));
}

Cost global_cost(const Counters& counters) {
  constexpr int sector_bytes = simulator::sector_bytes;
  const std::int64_t requests = counters.global_requests();
  const std::int64_t sectors = counters.global_sectors();
  const std::int64_t moved = sectors * sector_bytes;
  const std::int64_t used = counters.global_bytes;
  if (moved == 0) return {};
  if (used == moved) return {fmt::format("It moves {} of global memory, and uses all of it.", size_text(moved))};
  if (used > moved) {
    // Accesses past the end of an array use bytes and move none, so a slight excess does not show sharing.
    return {fmt::format("It moves {} of global memory{}.", size_text(moved),
                        ratio_of(used, moved) > 1.1 ? ", and lanes share what is loaded" : "")};
  }
  const std::string sentence =
      fmt::format("It moves {} of global memory to use {}.", size_text(moved), size_text(used));
  // A lone lane also leaves most of its sector unused, but no other order of addresses would help it.
  if (ratio_of(used, moved) > 0.6 || sectors < 2 * requests) return {sentence};
  const double loads = ratio_of(counters.global_load_sectors, std::max<std::int64_t>(counters.global_load_requests, 1));
  const double stores =
      ratio_of(counters.global_store_sectors, std::max<std::int64_t>(counters.global_store_requests, 1));
  return {fmt::format("{} The lanes' addresses lie apart, so a warp's {} touches {:.2g} sectors.", sentence,
                      loads >= stores ? "load" : "store", std::max(loads, stores)),
          true};
}

Cost shared_cost(const Counters& counters) {
  if (counters.shared_requests == 0) return {};
  if (counters.bank_conflicts == 0)
    return {fmt::format("It makes {} to shared memory, with no bank conflict.",
                        counted(counters.shared_requests, "request", "requests"))};
  return {fmt::format("Lanes want different words of one bank, so shared memory takes {} turns where {} would do.",
                      format_count(counters.shared_wavefronts),
                      format_count(counters.shared_wavefronts - counters.bank_conflicts)),
          ratio_of(counters.bank_conflicts, counters.shared_wavefronts) > 0.2};
}

Cost atomic_cost(const Counters& counters) {
  if (counters.atomic_requests == 0) return {};
  return {fmt::format("It makes {}.", counted(counters.atomic_requests, "atomic request", "atomic requests"))};
}

Cost idle_cost(const Counters& counters) {
  if (counters.active_lanes() >= 20) return {};
  return {fmt::format("On average, {:.0f} of a warp's 32 lanes are idle here.",
                      simulator::warp_size - counters.active_lanes()),
          true};
}

// Of a line that wastes something, only the waste is told.
CostlyLine describe_line(const LaunchGroup& group, std::size_t index) {
  const auto& [file, number, counters] = group.lines[index];
  const std::array costs{global_cost(counters), shared_cost(counters), atomic_cost(counters), idle_cost(counters)};
  CostlyLine line{{file, number, group.sources[index]}, std::ranges::any_of(costs, &Cost::is_waste)};
  std::string& note = line.place.note;
  for (const Cost& cost : costs) {
    if (!cost.sentence.empty() && cost.is_waste == line.is_wasteful) note += (note.empty() ? "" : " ") + cost.sentence;
  }
  constexpr int instructions_per_request = 20;  // beyond which a line is mostly arithmetic
  const std::int64_t requests = counters.global_requests() + counters.shared_requests + counters.atomic_requests;
  if (!line.is_wasteful && counters.warp_instructions > instructions_per_request * requests) {
    note = fmt::format("It runs {:.0f}% of the kernel's instructions.",
                       100 * ratio_of(counters.warp_instructions, group.counters.warp_instructions));
  }
  return line;
}

}  // namespace

std::int64_t work_of(const Counters& counters) {
  return counters.warp_instructions + counters.global_sectors() + counters.shared_wavefronts + counters.atomic_requests;
}

std::vector<CostlyLine> costliest_lines(const LaunchGroup& group) {
  constexpr std::size_t most_lines = 3;
  constexpr double least_share = 0.1;
  std::vector<std::size_t> order(group.lines.size());
  std::iota(order.begin(), order.end(), 0);
  const auto work = [&](std::size_t index) { return work_of(group.lines[index].counters); };
  std::ranges::stable_sort(order, std::greater{}, work);

  std::vector<CostlyLine> lines;
  for (const std::size_t index : order) {
    const bool is_slight = index != order.front() && ratio_of(work(index), work_of(group.counters)) < least_share;
    if (lines.size() == most_lines || is_slight || work(index) == 0) break;
    if (group.lines[index].file.empty() || group.lines[index].line == 0) continue;
    if (CostlyLine line = describe_line(group, index); lines.empty() || line.is_wasteful)
      lines.push_back(std::move(line));
  }
  std::ranges::sort(lines, {}, [](const CostlyLine& line) { return std::tie(line.place.file, line.place.line); });
  return lines;
}

}  // namespace warpscope::inspect
