#include "simulator/execution/interpreter.hpp"

#include "simulator/access/access.hpp"
#include "simulator/access/faults.hpp"
#include "simulator/execution/barrier.hpp"
#include "simulator/execution/calls.hpp"
#include "simulator/execution/compute.hpp"
#include "simulator/execution/system_calls.hpp"
#include "simulator/execution/warp_sync.hpp"

namespace warpscope::simulator {
namespace {

// What becomes of the running path after an operation.
enum class Next {
  goes_on,      // to the next operation
  jumped,       // all its lanes, to the counter that it now has
  parted,       // the lanes that took part are on paths of their own
  wants_alone,  // nothing was done
};

LaneMask guarded_lanes(const Issue& issue) {
  const Operation& operation = issue.operation;
  if (issue.frame.undefined.any()) require_defined(issue, operation.guard, "decides a branch");
  const Row& guard = issue.frame.rows[operation.guard];
  const LaneMask set = lanes_where([&](int lane) { return guard[lane] != 0; });
  return issue.lanes & (operation.guard_negated ? ~set : set);
}

Next jump(const Issue& issue, Path& path, int target) {
  bool yields = false;
  if (target <= path.counter) {
    LoopPlace& widest = issue.turn.block.widest_loop;
    const int span = path.counter - target;
    if (widest.span < 0 || std::pair(-issue.frame.depth, span) > std::pair(-widest.depth, widest.span))
      widest = {issue.frame.depth, span, issue.line(), issue.thread(first_lane(issue.lanes))};
    yields = issue.warp.spin.should_yield();
  }
  if (issue.lanes == path.lanes && !yields) {
    path.counter = target;
    return Next::jumped;
  }
  issue.warp.add({path.frame, target, issue.lanes, yields ? Path::State::yielded : Path::State::ready});
  return Next::parted;
}

Next jump_through_table(const Issue& issue) {
  const std::vector<int>& table = issue.frame.routine->tables[issue.operation.target];
  require_defined(issue, issue.operation.inputs[0], "decides a branch");
  for (const int lane : Lanes{issue.lanes}) {
    const std::uint32_t choice = issue.input(0)[lane];
    if (choice >= table.size()) {
      trap(issue);
      break;
    }
    issue.warp.add({&issue.frame, table[choice], lane_bit(lane)});
  }
  return Next::parted;
}

Next wait_at_barrier(const Issue& issue, const Path& path) {
  std::ignore = issue.record(Step::Kind::barrier, ptx::Space::global, issue.lanes);
  if (static_cast<BarrierMode>(issue.operation.mode) == BarrierMode::arrive) {
    arrive_without_waiting(issue);
    return Next::goes_on;
  }
  issue.warp.add({path.frame, path.counter, issue.lanes, Path::State::at_barrier});
  return Next::parted;
}

Next wait_for_lanes(const Issue& issue, const Path& path) {
  if (synchronise_warp(issue)) return Next::goes_on;
  issue.warp.add({path.frame, path.counter, issue.lanes, Path::State::at_warp_sync});
  resume_warp_syncs(issue.turn, issue.warp);
  return Next::parted;
}

Next execute(const Issue& issue, Path& path) {
  using enum Operation::Kind;
  switch (issue.operation.kind) {
    case compute: simulator::compute(issue); break;
    case special: read_special_register(issue); break;
    case argument: load_argument(issue); break;
    case load:
    case store:
    case atomic: return access_memory(issue) ? Next::goes_on : Next::wants_alone;
    case fence: simulator::fence(issue); break;
    case nothing: issue.warp.spin.paused(); break;
    case branch: return jump(issue, path, issue.operation.target);
    case branch_table: return jump_through_table(issue);
    case call: return simulator::call(issue, path.counter) ? Next::parted : Next::wants_alone;
    case ret: return_from_call(issue); return Next::parted;
    case exit: exit_threads(issue); return Next::parted;
    case trap: simulator::trap(issue); return Next::parted;
    case barrier: return wait_at_barrier(issue, path);
    case warp_sync: return wait_for_lanes(issue, path);
    case refuse: issue.refuse(issue.frame.routine->refusals[issue.operation.target]); return Next::parted;
  }
  return Next::goes_on;
}

// Runs until the lanes part, or catch up with others. Returns false if the block must be alone first.
bool run_path(Turn& turn, Warp& warp, Path path) {
  Frame& frame = *path.frame;
  const Operation* const operations = frame.routine->operations.data();
  Counters* const lines = turn.worker.lines.data();
  const int meeting_point = warp.meeting_point(path);
  Next next = Next::goes_on;
  do {
    const Operation& operation = operations[path.counter];
    Issue issue{turn, warp, frame, operation, path.lanes};
    Counters& counters = lines[issue.line()];
    if (operation.guarded) issue.lanes = guarded_lanes(issue);
    next = issue.lanes == 0 ? Next::goes_on : execute(issue, path);
    if (next == Next::wants_alone) break;

    ++turn.block.operations;
    if (operation.counted) {
      ++counters.warp_instructions;
      counters.thread_instructions += std::popcount(issue.lanes);
      if (operation.unit != nullptr) ++(counters.*operation.unit);
    }
    if (next != Next::jumped) ++path.counter;
    if (next == Next::parted) path.lanes &= ~issue.lanes;
  } while (next != Next::parted && path.counter < meeting_point && turn.block.operations < turn.until);
  warp.add(path);
  return next != Next::wants_alone;
}

}  // namespace

Stop run_warp(Turn& turn, Warp& warp) {
  while (turn.block.ending == Ending::finished) {
    // A warp with nothing left to run must say so even when the turn is over, since it will not be run again.
    if (turn.block.operations >= turn.until && warp.has(Path::State::ready)) break;
    const std::optional<Path> path = warp.take_next();
    if (!path) return warp.wake_yielded() ? Stop::spinning : Stop::waiting;
    if (!run_path(turn, warp, *path)) return Stop::wants_alone;
  }
  return Stop::turn_over;
}

}  // namespace warpscope::simulator
