#include "simulator/access/shared_memory.hpp"

#include "simulator/access/faults.hpp"
#include "simulator/memory/banks.hpp"
#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

constexpr std::size_t most_deferred_reads = 1024;

Ordering shared_ordering(const Grid& grid, const Warp& warp) {
  Ordering ordering{grid.works, grid.releases, warp.viewpoint};
  ordering.confine_to_block();
  return ordering;
}

void enter_deferred_reads(const Turn& turn) {
  SharedMemory& shared = turn.block.shared;
  for (const auto& [offsets, lanes, bytes, record] : shared.deferred_reads) {
    const Warp& reader = turn.block.warps[turn.grid.works.present().layout.thread(record) / warp_size];
    shared.cells.access({offsets, lanes, bytes, record}, shared_ordering(turn.grid, reader), turn.worker.races);
  }
  shared.deferred_reads.clear();
}

void check_shared_races(const Request& request, const Footprint& footprint, LaneMask unchanged,
                        const SharedVariable& variable) {
  const Turn& turn = request.issue.turn;
  SharedMemory& shared = turn.block.shared;
  const Ordering ordering = shared_ordering(turn.grid, request.issue.warp);
  if (request.loads() && !shared.cells.has_unordered_change(ordering)) {
    if (shared.deferred_reads.size() == most_deferred_reads) enter_deferred_reads(turn);
    shared.deferred_reads.push_back({footprint.offsets, footprint.lanes, footprint.bytes, request.record()});
    return;
  }
  enter_deferred_reads(turn);
  shared.cells.access({footprint.offsets, footprint.lanes, footprint.bytes, request.record(), unchanged}, ordering,
                      turn.worker.races);
  const bool is_librarys = request.issue.operation.in_library && (request.loads() || request.stores());
  for (const Race& race : turn.worker.races) {
    // CUB lets idle threads write to a spare slot. A race between two calls of it is still the user's.
    if (is_librarys && turn.grid.works.present().layout.line(race.earlier) == request.issue.line()) continue;
    report_race(race, ptx::Space::shared, turn.grid.works, turn.worker.faults, request.issue.moment(),
                [&] { return std::pair(name_of(variable), std::int64_t{race.offset - variable.offset}); });
  }
  turn.worker.races.clear();
}

void report_shared_overrun(Request& request, LaneMask lanes, const SharedVariable& variable, std::uint32_t start) {
  const Launch& launch = request.issue.turn.grid.launch;
  ArrayName array = name_of(variable);
  if (variable.is_dynamic) array.text += " (whose size is the launch's third argument)";
  report_overrun(request, lanes, array, size_of(variable, launch),
                 static_cast<std::int32_t>(request.low[first_lane(lanes)] - start));
}

}  // namespace

std::uint32_t size_of(const SharedVariable& variable, const Launch& launch) {
  return variable.is_dynamic ? static_cast<std::uint32_t>(launch.dynamic_shared_bytes) : variable.bytes;
}

void access_shared(Request& request, LaneMask lanes) {
  const Turn& turn = request.issue.turn;
  const std::vector<SharedVariable>& variables = turn.grid.kernel.shared;
  Row offsets{};
  LaneMask done = 0;
  // One pass for each variable that the lanes use, which is nearly always one.
  for (LaneMask left = lanes; left != 0;) {
    const std::size_t slot = shared_slots.slot_of(request.low[first_lane(left)]);
    if (slot >= variables.size()) {
      report_fatal(request, left, Code::out_of_bounds, "shared memory, far outside every shared array.");
      return;
    }
    const SharedVariable& variable = variables[slot];
    const std::uint32_t start = shared_slots.start(slot);
    const std::uint32_t size = size_of(variable, turn.grid.launch);
    const std::uint32_t end = size < request.bytes ? 0 : size - request.bytes + 1;
    const LaneMask inside = left & lanes_where([&](int lane) { return request.low[lane] - start < end; });
    left &= ~inside;
    if (left != 0) {
      const LaneMask outside =
          left & lanes_where([&](int lane) { return shared_slots.slot_of(request.low[lane]) == slot; });
      if (outside != 0) report_shared_overrun(request, outside, variable, start);
      left &= ~outside;
    }
    if (inside == 0) continue;

    const Row own_offsets = row_of([&](int lane) { return request.low[lane] - start + variable.offset; });
    const Footprint footprint{own_offsets, inside, request.bytes};
    const LaneMask unchanged =
        access_scratchpad(request, turn.block.shared.bytes, footprint, [&] { return name_of(variable); });
    check_shared_races(request, footprint, unchanged, variable);
    copy_lanes(offsets, own_offsets, inside);
    done |= inside;
  }

  const SharedCost cost = shared_cost(offsets, done, request.bytes);
  request.record_step(ptx::Space::shared, done, cost.wavefronts, &offsets);
  if (!request.loads() && !request.stores()) return;
  Counters& counters = request.issue.counters();
  ++counters.shared_requests;
  counters.shared_wavefronts += cost.wavefronts;
  counters.bank_conflicts += cost.conflicts;
}

}  // namespace warpscope::simulator
