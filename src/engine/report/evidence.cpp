#include "engine/report/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "simulator/model/lanes.hpp"

namespace warpscope {
namespace {

using simulator::Counters;

const simulator::LineCounters* leader_in(const gpu::KernelCounts& counts, Measure measure) {
  const auto found =
      std::ranges::max_element(counts.lines, {}, [&](const auto& line) { return measure(line.counters); });
  return found == counts.lines.end() ? nullptr : &*found;
}

double share_of(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

namespace measures {

std::int64_t sectors(const Counters& counters) { return counters.global_sectors(); }

// Lanes that load one address each ask for its bytes, so a broadcast can use more than it fetches.
std::int64_t unused_bytes(const Counters& counters) {
  return std::max<std::int64_t>(sectors(counters) * simulator::sector_bytes - counters.global_bytes, 0);
}

std::int64_t memory_passes(const Counters& counters) {
  return std::max(counters.global_requests(), sectors(counters) / 4) + counters.shared_wavefronts;
}

std::int64_t conflicts(const Counters& counters) { return counters.bank_conflicts; }

std::int64_t idle_lanes(const Counters& counters) {
  return counters.warp_instructions * simulator::warp_size - counters.thread_instructions;
}

std::int64_t instructions(const Counters& counters) { return counters.warp_instructions; }

const std::array<Measure, 3> arithmetic{[](const Counters& counters) { return counters.integer_instructions; },
                                        [](const Counters& counters) { return counters.float_instructions; },
                                        [](const Counters& counters) { return counters.double_instructions; }};

}  // namespace measures

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share < 0.0095 ? 1 : 0); }

std::array<double, 3> lane_slots(const Counters& counters) {
  std::array<double, 3> slots{};
  std::ranges::transform(measures::arithmetic, slots.begin(), [&](Measure measure) {
    return static_cast<double>(measure(counters)) * simulator::warp_size;
  });
  return slots;
}

gpu::KernelCounts with_costliest_lines(gpu::KernelCounts counts) {
  using namespace measures;
  std::vector<simulator::LineCounters> kept;
  for (const Measure measure : {sectors, unused_bytes, memory_passes, conflicts, idle_lanes, instructions,
                                arithmetic[0], arithmetic[1], arithmetic[2]}) {
    const simulator::LineCounters* const line = leader_in(counts, measure);
    if (line != nullptr && measure(line->counters) > 0 && std::ranges::count(kept, *line) == 0) kept.push_back(*line);
  }
  counts.lines = std::move(kept);
  return counts;
}

std::string costliest_line(const gpu::KernelCounts& counts, Measure measure) {
  const simulator::LineCounters* const line = leader_in(counts, measure);
  if (line == nullptr) return "no line stands out";
  const std::string place =
      line->line == 0 ? "the library's own code"
                      : fmt::format("line {} of {}", line->line, std::filesystem::path(line->file).filename().string());
  return fmt::format("{} has {} of them", place,
                     percent(std::min(share_of(measure(line->counters), measure(counts.total)), 1.0)));
}

std::string waste_in(const gpu::KernelCounts& counts) {
  const Counters& total = counts.total;
  // Every request takes a sector, however few of its bytes it wants, so a few are no sign of scattering.
  const double sectors_a_request = share_of(total.global_sectors(), total.global_requests());
  const double unused = share_of(measures::unused_bytes(total), total.global_sectors() * simulator::sector_bytes);
  if (sectors_a_request > 4 && unused > 0.5) {
    return fmt::format("a request takes {:.1f} sectors, {} of the bytes go unused, and {}", sectors_a_request,
                       percent(unused), costliest_line(counts, measures::unused_bytes));
  }
  if (const double passes = share_of(total.bank_conflicts, measures::memory_passes(total)); passes > 0.25) {
    return fmt::format("{} of its passes over memory are bank conflicts, and {}", percent(passes),
                       costliest_line(counts, measures::conflicts));
  }
  if (total.warp_instructions > 0 && total.active_lanes() < 22) {
    return fmt::format("{:.0f} of 32 lanes are idle on average, and {}", simulator::warp_size - total.active_lanes(),
                       costliest_line(counts, measures::idle_lanes));
  }
  return {};
}

}  // namespace warpscope
