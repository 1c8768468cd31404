#include "program/access_map.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "program/launch_replay.hpp"

namespace warpscope::program {

AccessMap map_accesses(const Recording& recording, std::int64_t launch, const Array& array, const ArrayLayout& layout,
                       const Monitor& monitor) {
  constexpr std::int64_t most_elements = 1 << 26;
  constexpr double most_seconds = 60;
  if (layout.count > most_elements)
    throw BadInput("accesses are mapped only for up to " + format_count(most_elements) +
                   " elements; try a smaller size");

  AccessMap map{std::vector<AccessMap::Entry>(layout.count)};
  LaunchReplay replay(recording, launch);
  replay.launch.on_progress = [&](std::int64_t done, std::int64_t blocks) {
    monitor.on_progress("replaying", static_cast<double>(done) / static_cast<double>(blocks));
  };
  replay.launch.on_access = [&](const simulator::LaneAccess& access) {
    if (std::cmp_greater_equal(access.address - array.address, array.bytes)) return;
    const auto offset = static_cast<std::int64_t>(access.address - array.address);
    const std::int64_t end = std::min(divide_up(offset + access.bytes, layout.type.bytes), layout.count);
    for (std::int64_t index = offset / layout.type.bytes; index < end; ++index) {
      AccessMap::Entry& entry = map.entries[index];
      if (access.writes || !entry.is_touched()) {
        entry = {entry.reads, static_cast<std::uint32_t>(access.block), static_cast<std::uint16_t>(access.thread),
                 access.writes};
      }
      if (access.reads) ++entry.reads;
    }
  };
  map.is_whole = replay.run(most_seconds, monitor.stop).ending == simulator::Ending::finished;
  for (const AccessMap::Entry& entry : map.entries) map.most_reads = std::max(map.most_reads, entry.reads);
  return map;
}

bool is_quick_to_map(const inspect::Launch& launch) {
  constexpr double most_instructions = 10e6;
  return static_cast<double>(launch.counters.warp_instructions) * static_cast<double>(launch.grid.count()) <=
         most_instructions * static_cast<double>(launch.simulated_blocks);
}

}  // namespace warpscope::program
