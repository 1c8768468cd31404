#include "program/replay_warp.hpp"

#include "program/launch_replay.hpp"
#include "simulator/model/host_pointers.hpp"

namespace warpscope::program {

WarpReplay replay_warp(const Recording& recording, std::int64_t launch, std::int64_t block, int warp,
                       const std::stop_token& stop) {
  constexpr double most_seconds = 1;
  LaunchReplay one_block(recording, launch, 1);
  WarpReplay replay{.grid = one_block.launch.grid, .block = one_block.launch.block};
  replay.block_index = std::clamp<std::int64_t>(block, 0, replay.grid.count() - 1);
  replay.choose_warp(warp);
  for (const simulator::ArrayState& state : recording.capture_of(launch)->before) {
    const Array& array = recording.arrays[state.array];
    replay.arrays.push_back({array.name, simulator::pointer_to(array.address), array.bytes});
  }

  one_block.launch.only_blocks = {replay.block_index, 1};
  one_block.launch.recorded_block = replay.block_index;
  one_block.launch.recorded_warp = replay.warp;
  simulator::LaunchResult result = one_block.run(most_seconds, stop);
  result.recording.cut = result.recording.cut || result.ending == simulator::Ending::time_limit;
  if (result.abandoned_blocks > 0) {
    replay.caveat = "This block waits for others, which are not replayed.";
  } else if (result.ending != simulator::Ending::finished && !result.recording.cut) {
    replay.caveat = "A fault ends the launch in this block.";
  }
  replay.take_steps(std::move(result));
  return replay;
}

std::size_t step_of(const inspect::Place& place, const WarpReplay& replay) {
  const simulator::Site& site = place.site;
  const int lane = site.thread % simulator::warp_size;
  const auto is_racing = [&](const simulator::Step& step) {
    if (site.offset < 0 || step.time != site.time || site.changes != (step.kind != simulator::Step::Kind::load))
      return false;
    const simulator::Address address = step.addresses.at(lane);
    if (step.space == ptx::Space::shared) return site.is_shared && std::cmp_less(site.offset - address, step.bytes);
    const KernelArray* const array = replay.array_at(address);
    return !site.is_shared && array != nullptr &&
           std::cmp_less(simulator::address_of(array->start) + site.offset - address, step.bytes);
  };
  // A value that was never written is reported where it is used, so its load is the line's latest before that.
  const auto likeness = [&](const simulator::Step& step) {
    const simulator::LineCounters& line = replay.lines.at(step.line);
    const bool is_timed = site.operation >= 0;
    return std::tuple(!is_timed || step.operation <= site.operation, line.line == place.line && line.file == place.file,
                      step.operation == site.operation, simulator::has_lane(step.lanes, lane), is_racing(step),
                      is_timed ? step.operation : 0);
  };
  return replay.steps.empty() ? 0 : std::ranges::max_element(replay.steps, {}, likeness) - replay.steps.begin();
}

}  // namespace warpscope::program
