#pragma once

#include <array>
#include <bit>
#include <unordered_map>
#include <vector>

#include "simulator/model/wording.hpp"
#include "simulator/program/kernel.hpp"
#include "simulator/state/block.hpp"
#include "simulator/state/fault_log.hpp"

// All that an operation sees as it runs, from the launch down to its own lanes.
namespace warpscope::simulator {

// What the blocks of a launch share. Only a block that runs alone may change it.
struct Grid {
  const Kernel& kernel;
  const Launch& launch;
  AddressSpace& memory;
  const WorkLog& works;
  bool frugal = memory.frugal();
  Releases releases;
  std::vector<std::array<Row, 3>> thread_indices;  // of each warp, on each axis
  std::int64_t phase = 0;

  [[nodiscard]] std::uint32_t shared_bytes() const {
    return kernel.static_shared_end + static_cast<std::uint32_t>(launch.dynamic_shared_bytes);
  }
  [[nodiscard]] Place place(int line, std::string note) const { return works.present().place(line, std::move(note)); }
};

// What each host thread has to itself.
struct alignas(128) Worker {
  FramePool frames;
  std::vector<Counters> lines;
  FaultLog faults;
  std::vector<Race> races;  // scratch
  // For each cache line, a bit for each sector that was loaded, and above those four, for each that was stored.
  std::unordered_map<Address, std::uint8_t> touched_sectors;
};

// A stretch of one block's running.
struct Turn {
  Grid& grid;
  Worker& worker;
  Block& block;
  // No other block is running, so this one may use atomics and flags in global memory, and its stores act at once.
  bool alone = false;
  std::int64_t until = 0;  // the count of Block::operations at which it ends
  std::int64_t latest_end = 0;

  // An operation that needs the block to be alone calls this first, and does nothing if it returns false. A block stays
  // alone only while such operations keep coming.
  [[nodiscard]] bool claim_alone() {
    constexpr std::int64_t grace = 256;
    if (alone) until = std::min(block.operations + grace, latest_end);
    return alone;
  }
};

// One operation, as some lanes of a warp run it.
struct Issue {
  Turn& turn;
  Warp& warp;
  Frame& frame;
  const Operation& operation;
  LaneMask lanes;

  [[nodiscard]] const Row& row(RowIndex index) const {
    return index < 0 ? turn.grid.kernel.constants[~index] : frame.rows[index];
  }
  [[nodiscard]] const Row& input(int index) const { return row(operation.inputs[index]); }
  // Gives the lanes a defined value.
  void write(int output, const Row& value) const {
    const RowIndex index = operation.outputs[output];
    if (lanes == frame.lanes) {
      frame.rows[index] = value;
    } else {
      copy_lanes(frame.rows[index], value, lanes);
    }
    if (frame.undefined.any()) frame.undefined.clear(index, lanes);
  }

  [[nodiscard]] int line() const { return frame.line_of(operation); }
  [[nodiscard]] Counters& counters() const { return turn.worker.lines[line()]; }
  [[nodiscard]] int thread(int lane) const { return warp.index * warp_size + lane; }
  [[nodiscard]] std::string thread_name(int lane) const {
    return simulator::thread_name(turn.grid.launch.grid, turn.grid.launch.block, turn.block.index, thread(lane));
  }
  [[nodiscard]] Place place(std::string note) const { return turn.grid.place(line(), std::move(note)); }
  [[nodiscard]] Moment moment() const { return {turn.grid.phase, turn.block.number, turn.block.operations}; }

  // `describe` returns the Finding, and is called only if it is the first of its kind.
  template <class Describe>
  void report(FaultLog::Key key, LaneMask at_fault, Describe describe) const {
    turn.worker.faults.add(key, moment(), std::popcount(at_fault), [&] {
      Finding finding = describe();
      if (!finding.places.empty() && at_fault != 0)
        finding.places.front().site = {turn.block.index, thread(first_lane(at_fault)), turn.block.operations};
      return finding;
    });
  }
  // The first ending stands.
  void end_launch(Ending ending) const {
    if (turn.block.ending == Ending::finished) turn.block.ending = ending;
    turn.until = turn.latest_end = 0;
  }
  void refuse(std::string what) const {
    turn.block.refusal = Refusal{std::move(what), place("")};
    end_launch(Ending::refused);
  }

  // The step to fill in, or null if this block is not being recorded.
  [[nodiscard]] Step* record(Step::Kind kind, ptx::Space space, LaneMask taking_part) const {
    Recording* const recording = turn.block.recording;
    if (recording == nullptr) return nullptr;
    const bool concerns_others =
        kind == Step::Kind::barrier || (kind != Step::Kind::load && space == ptx::Space::shared);
    if (!concerns_others && warp.index != turn.grid.launch.recorded_warp.value_or(warp.index)) return nullptr;
    recording->cut = recording->cut || recording->steps.size() == Recording::most_steps;
    if (recording->cut) return nullptr;
    return &recording->steps.emplace_back(Step{.kind = kind,
                                               .space = space,
                                               .warp = warp.index,
                                               .line = line(),
                                               .lanes = taking_part,
                                               .operation = turn.block.operations,
                                               .time = turn.block.time});
  }
};

}  // namespace warpscope::simulator
