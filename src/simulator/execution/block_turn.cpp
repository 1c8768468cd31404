#include "simulator/execution/block_turn.hpp"

#include "core/integers.hpp"
#include "simulator/execution/barrier.hpp"
#include "simulator/execution/interpreter.hpp"

namespace warpscope::simulator {
namespace {

// Long enough that the pause between turns costs little, and short enough for progress and limits to be prompt.
constexpr std::int64_t operations_in_a_turn = 1 << 15;

// A warp gets its frame only now, so that warps that end one after another all use the same one.
void start_warp(const Turn& turn, Warp& warp) {
  const Kernel& kernel = turn.grid.kernel;
  warp.frames.push_back(turn.worker.frames.take(kernel.routines.at(kernel.entry), warp.alive, turn.block.origins));
  warp.add({warp.frames.back().get(), 0, warp.alive});
  warp.started = true;
}

// Gives each warp one run. Returns whether another pass may get further.
bool run_each_warp(Turn& turn) {
  Block& block = turn.block;
  bool advanced = false;
  block.is_spinning = block.wants_turn_alone = false;
  for (std::size_t count = 0; count < block.warps.size(); ++count) {
    Warp& warp = block.warps[block.next_warp];
    block.next_warp = (block.next_warp + 1) % static_cast<int>(block.warps.size());
    if (!warp.started) start_warp(turn, warp);
    if (!warp.has(Path::State::ready)) continue;
    switch (run_warp(turn, warp)) {
      case Stop::waiting:
        note_warp_stopped(turn, warp);
        advanced = true;
        break;
      case Stop::spinning: block.is_spinning = true; break;
      case Stop::wants_alone: block.wants_turn_alone = true; break;
      case Stop::turn_over: block.is_spinning = false; return false;
    }
  }
  if (advanced || block.is_spinning || block.wants_turn_alone) return advanced;
  break_deadlock(turn);
  return true;
}

}  // namespace

void start_block(const Grid& grid, Block& block) {
  const std::int64_t threads = grid.launch.block.count();
  block.coordinates = grid.launch.grid.coordinates(block.index);
  block.live_warps = static_cast<int>(divide_up(threads, warp_size));
  block.warps.resize(block.live_warps);
  for (int index = 0; index < block.live_warps; ++index) {
    Warp& warp = block.warps[index];
    warp.paths.clear();
    warp.frames.clear();
    warp = {.index = index,
            .alive = static_cast<LaneMask>(low_bits(threads - std::int64_t{index} * warp_size)),
            .paths = std::move(warp.paths),
            .frames = std::move(warp.frames)};
  }
  block.started = true;
  block.next_warp = 0;
  block.barriers = {};
  block.shared.bytes.reset(grid.shared_bytes());
  block.shared.cells.reset(grid.shared_bytes(), false);
  block.shared.deferred_reads.clear();
  block.operations = block.clock_reads = block.time = 0;
  block.has_fenced = false;
}

void take_turn(Grid& grid, Worker& worker, Block& block, bool alone) {
  const std::int64_t end = block.operations + operations_in_a_turn;
  Turn turn{.grid = grid, .worker = worker, .block = block, .alone = alone, .until = end, .latest_end = end};
  std::ignore = turn.claim_alone();
  while (block.live_warps > 0 && run_each_warp(turn)) {
  }
}

}  // namespace warpscope::simulator
