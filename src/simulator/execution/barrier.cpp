#include "simulator/execution/barrier.hpp"

#include <fmt/format.h>

#include "simulator/access/faults.hpp"
#include "simulator/execution/warp_sync.hpp"

namespace warpscope::simulator {
namespace {

Issue issue_at(Turn& turn, Warp& warp, const Path& path) {
  return {turn, warp, *path.frame, path.operation(), path.lanes};
}

std::uint32_t number_of(const Issue& issue) { return issue.input(0)[first_lane(issue.lanes)] % Block::barrier_count; }

int expected_warps_of(const Issue& issue) {
  return static_cast<int>(issue.input(1)[first_lane(issue.lanes)] / warp_size);
}

// The compiler may copy a barrier, and a library may have its own reasons for using two. A barrier with a count of
// threads is meant to be reached from different places.
bool is_same_barrier(const Issue& a, const Issue& b) {
  if (&a.operation == &b.operation || expected_warps_of(a) != 0) return true;
  if (a.operation.in_library && b.operation.in_library) return a.line() == b.line();
  return a.operation.location != ptx::none && a.operation.location == b.operation.location;
}

Place waiting_place(const Issue& issue, LaneMask lanes) {
  return issue.place(issue.thread_name(first_lane(lanes)) + " waits here");
}

FaultLog::Key barrier_key(const Issue& a, const Issue& b) {
  return {Code::barrier, std::min(a.line(), b.line()), std::max(a.line(), b.line())};
}

void report_different_barriers(const Issue& a, const Issue& b) {
  a.report(barrier_key(a, b), 1, [&] {
    return Finding{
        .text = fmt::format("{} waits at one barrier while {} waits at another. All the threads of a block "
                            "must reach the same __syncthreads(), so keep it out of conditions and loops "
                            "that differ between them.",
                            capitalised(a.thread_name(first_lane(a.lanes))), b.thread_name(first_lane(b.lanes))),
        .places = {waiting_place(a, a.lanes), waiting_place(b, b.lanes)}};
  });
}

template <class Visit>
void for_each_waiting(Turn& turn, std::uint32_t number, Visit visit) {
  for (Warp& warp : turn.block.warps) {
    if (warp.arrived_at != number) continue;
    std::ranges::for_each(warp.paths, [&](Path& path) { visit(issue_at(turn, warp, path), path); });
  }
}

// Each warp now knows of all that the others did or knew.
void order_block(Block& block) {
  const Time now = ++block.time;
  std::int64_t acquired = 0;
  for (const Warp& warp : block.warps) acquired = std::max(acquired, warp.viewpoint.acquired);
  for (Warp& warp : block.warps) warp.viewpoint = {.barrier = now, .warp_sync = now, .acquired = acquired};
  block.shared.deferred_reads.clear();
}

void release(Turn& turn, std::uint32_t number) {
  std::optional<Issue> first;
  int threads = 0;
  int ayes = 0;
  for_each_waiting(turn, number, [&](const Issue& issue, const Path& /*path*/) {
    if (!first) first.emplace(issue);
    if (!is_same_barrier(*first, issue)) report_different_barriers(*first, issue);
    threads += std::popcount(issue.lanes);
    if (issue.operation.output_count == 0) return;
    require_defined(issue, issue.operation.inputs[2], "decides a vote of the block");
    ayes += std::popcount(issue.lanes & lanes_where([&](int lane) { return issue.input(2)[lane] != 0; }));
  });
  for_each_waiting(turn, number, [&](const Issue& issue, Path& path) {
    const auto mode = static_cast<BarrierMode>(issue.operation.mode);
    if (mode == BarrierMode::count) issue.write(0, broadcast(ayes));
    if (mode == BarrierMode::all) issue.write(0, broadcast(ayes == threads ? all_lanes : 0));
    if (mode == BarrierMode::any) issue.write(0, broadcast(ayes > 0 ? all_lanes : 0));
    path = {path.frame, path.counter + 1, path.lanes};
  });
  for (Warp& warp : turn.block.warps) {
    if (warp.arrived_at == number) warp.arrived_at.reset();
  }
  turn.block.barriers[number] = {};
  order_block(turn.block);
}

void release_if_complete(Turn& turn, std::uint32_t number) {
  const auto [arrived, expected] = turn.block.barriers[number];
  if (arrived > 0 && arrived >= (expected != 0 ? expected : turn.block.live_warps)) release(turn, number);
}

void count_arrival(const Issue& issue) {
  Barrier& barrier = issue.turn.block.barriers[number_of(issue)];
  ++barrier.arrived_warps;
  barrier.expected_warps = expected_warps_of(issue);
  release_if_complete(issue.turn, number_of(issue));
}

void report_unmet_mask(Turn& turn, Warp& warp, const Path& path) {
  const LaneMask awaited = awaited_lanes(turn, warp, path);
  const auto other = std::ranges::find_if(warp.paths, [&](const Path& each) { return (each.lanes & awaited) != 0; });
  if (other == warp.paths.end()) return;
  const Issue here = issue_at(turn, warp, path);
  const Issue there = issue_at(turn, warp, *other);
  here.report(barrier_key(here, there), 1, [&] {
    return Finding{.text = fmt::format("{} waits for the lanes in its mask, but one of them, {}, waits elsewhere, so "
                                       "they can never meet. A mask must name only the lanes that make the same call.",
                                       capitalised(here.thread_name(first_lane(here.lanes))),
                                       here.thread_name(first_lane(other->lanes & awaited))),
                   .places = {waiting_place(here, here.lanes), waiting_place(there, there.lanes & awaited)}};
  });
}

void report_unmet_barriers(const std::vector<Issue>& waiting) {
  const Issue& first = waiting.front();
  const auto other =
      std::ranges::find_if(waiting, [&](const Issue& each) { return number_of(each) != number_of(first); });
  if (other != waiting.end()) {
    report_different_barriers(first, *other);
    return;
  }
  first.report(barrier_key(first, first), 1, [&] {
    return Finding{.text = fmt::format("{} waits at a barrier for {}, and that many can never come.",
                                       capitalised(first.thread_name(first_lane(first.lanes))),
                                       counted(std::int64_t{expected_warps_of(first)} * warp_size, "thread")),
                   .places = {waiting_place(first, first.lanes)}};
  });
}

}  // namespace

void note_warp_stopped(Turn& turn, Warp& warp) {
  if (warp.alive == 0) {
    --turn.block.live_warps;
    for (std::uint32_t number = 0; number < Block::barrier_count; ++number) release_if_complete(turn, number);
    return;
  }
  if (warp.has(Path::State::at_warp_sync)) return;
  const Issue first = issue_at(turn, warp, warp.paths.front());
  const auto is_elsewhere = [&](const Path& path) { return number_of(issue_at(turn, warp, path)) != number_of(first); };
  if (std::ranges::any_of(warp.paths, is_elsewhere)) return;
  warp.arrived_at = number_of(first);
  count_arrival(first);
}

void arrive_without_waiting(const Issue& issue) { count_arrival(issue); }

void break_deadlock(Turn& turn) {
  std::vector<Warp>& warps = turn.block.warps;
  const auto stuck = std::ranges::find_if(warps, [](const Warp& warp) { return warp.has(Path::State::at_warp_sync); });
  if (stuck != warps.end()) {
    report_unmet_mask(turn, *stuck, *std::ranges::find(stuck->paths, Path::State::at_warp_sync, &Path::state));
    resume_warp_syncs(turn, *stuck, true);
    return;
  }
  std::vector<Issue> waiting;
  for (Warp& warp : warps) {
    for (const Path& path : warp.paths) waiting.push_back(issue_at(turn, warp, path));
    warp.arrived_at = 0;
  }
  report_unmet_barriers(waiting);
  turn.block.barriers = {};
  release(turn, 0);
}

}  // namespace warpscope::simulator
