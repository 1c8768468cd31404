#include "inspect/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/text.hpp"

namespace warpscope::inspect {
namespace {

using simulator::Counters;

double ratio_of(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

void describe_global(const Counters& counters, CostlyLine& line) {
  constexpr int sector_bytes = 32;
  const std::int64_t requests = counters.global_load_requests + counters.global_store_requests;
  const std::int64_t sectors = counters.global_load_sectors + counters.global_store_sectors;
  if (sectors == 0) return;
  std::string sentence = fmt::format("Global memory moves {} for the {} that the lanes use",
                                     format_bytes(static_cast<double>(sectors * sector_bytes)),
                                     format_bytes(static_cast<double>(counters.global_bytes)));
  // A lone lane also leaves most of its sector unused, but no other order of addresses would help it.
  if (ratio_of(counters.global_bytes, sectors * sector_bytes) < 0.6 && sectors >= 2 * requests) {
    const double loads =
        ratio_of(counters.global_load_sectors, std::max<std::int64_t>(counters.global_load_requests, 1));
    const double stores =
        ratio_of(counters.global_store_sectors, std::max<std::int64_t>(counters.global_store_requests, 1));
    sentence += fmt::format(". A warp's {} touches {:.3g} sectors, because its lanes' addresses lie apart",
                            loads >= stores ? "load" : "store", std::max(loads, stores));
    line.is_wasteful = true;
  }
  line.sentences.push_back(sentence + ".");
}

void describe_shared(const Counters& counters, CostlyLine& line) {
  if (counters.shared_requests == 0) return;
  if (counters.bank_conflicts == 0) {
    line.sentences.push_back(
        fmt::format("Shared memory serves {} requests with no bank conflict.", format_count(counters.shared_requests)));
    return;
  }
  line.sentences.push_back(fmt::format(
      "Shared memory takes {} turns where {} would do, because lanes want different words of one bank.",
      format_count(counters.shared_wavefronts), format_count(counters.shared_wavefronts - counters.bank_conflicts)));
  line.is_wasteful = line.is_wasteful || ratio_of(counters.bank_conflicts, counters.shared_wavefronts) > 0.2;
}

CostlyLine describe_line(const LaunchGroup& group, std::size_t index) {
  const auto& [file, number, counters] = group.lines[index];
  CostlyLine line{{file, number, group.sources[index]}};
  describe_global(counters, line);
  describe_shared(counters, line);
  if (counters.atomic_requests > 0)
    line.sentences.push_back(fmt::format("Warps make {} atomic requests.", format_count(counters.atomic_requests)));
  if (line.sentences.empty()) {
    line.sentences.push_back(fmt::format("It runs {:.0f}% of the kernel's instructions.",
                                         100 * ratio_of(counters.warp_instructions, group.counters.warp_instructions)));
  }
  if (counters.active_lanes() < 20) {
    line.sentences.push_back(fmt::format("Of a warp's 32 lanes, {:.3g} are idle on average.",
                                         simulator::warp_size - counters.active_lanes()));
    line.is_wasteful = true;
  }
  return line;
}

}  // namespace

std::int64_t work_of(const Counters& counters) {
  return counters.warp_instructions + counters.global_load_sectors + counters.global_store_sectors +
         counters.shared_wavefronts + counters.atomic_requests;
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
    if (group.lines[index].file.empty() || group.lines[index].line == 0 || work(index) == 0) continue;
    if (lines.size() == most_lines || (!lines.empty() && ratio_of(work(index), work_of(group.counters)) < least_share))
      break;
    if (CostlyLine line = describe_line(group, index); lines.empty() || line.is_wasteful)
      lines.push_back(std::move(line));
  }
  std::ranges::sort(lines, {}, [](const CostlyLine& line) { return std::tie(line.place.file, line.place.line); });
  return lines;
}

}  // namespace warpscope::inspect
