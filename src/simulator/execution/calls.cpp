#include "simulator/execution/calls.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "simulator/access/faults.hpp"
#include "simulator/execution/system_calls.hpp"
#include "simulator/execution/warp_sync.hpp"
#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

constexpr int deepest_call = 1000;
static_assert(deepest_call < local_slots.count());

// Copies arguments or results, with what is known of their undefined bits.
void pass(LaneMask lanes, const Frame& from, const std::vector<FrameRange>& sources, Frame& to,
          const std::vector<FrameRange>& targets) {
  for (std::size_t index = 0; index < std::min(sources.size(), targets.size()); ++index) {
    const std::uint32_t bytes = std::min(sources[index].bytes, targets[index].bytes);
    for (const int lane : Lanes{bytes == 0 ? 0 : lanes}) {
      const std::size_t source = std::size_t{from.routine->frame_bytes} * lane + sources[index].offset;
      const std::size_t target = std::size_t{to.routine->frame_bytes} * lane + targets[index].offset;
      std::memcpy(&to.local.data[target], &from.local.data[source], bytes);
      std::memcpy(&to.local.defined[target], &from.local.defined[source], bytes);
      for (std::uint32_t word = 0; word < bytes && !from.local.origins.empty(); word += 4)
        to.local.set_origin(target + word, from.local.origin(source + word));
    }
  }
}

void report_bad_call(const Issue& issue, LaneMask lanes, const std::string& what) {
  const std::string thread = issue.thread_name(first_lane(lanes));
  issue.report({Code::out_of_bounds, issue.line()}, lanes, [&] {
    return Finding{.text = capitalised(thread) + what, .places = {issue.place(thread + " calls here")}};
  });
  issue.end_launch(Ending::illegal_address);
}

void enter(const Issue& issue, const Call& site, int counter, const Routine& routine, LaneMask lanes) {
  if (issue.frame.depth == deepest_call) {
    report_bad_call(
        issue, lanes,
        fmt::format(" is {} deep, and overflows its stack. Does the recursion end?", counted(deepest_call, "call")));
    return;
  }
  Frame& frame =
      *issue.warp.frames.emplace_back(issue.turn.worker.frames.take(routine, lanes, issue.turn.block.origins));
  frame.caller = &issue.frame;
  frame.return_to = counter + 1;
  frame.depth = issue.frame.depth + 1;
  frame.caller_line = issue.line();
  pass(lanes, issue.frame, site.arguments, frame, routine.parameters);
  issue.warp.add({&frame, 0, lanes});
}

void call_through_pointers(const Issue& issue, const Call& site, int counter) {
  const Kernel& kernel = issue.turn.grid.kernel;
  const Row& low = issue.input(0);
  const Row& high = issue.input(1);
  require_defined(issue, issue.operation.inputs[0], "is called as a function");
  for (LaneMask left = issue.lanes; left != 0;) {
    const int first = first_lane(left);
    const LaneMask group =
        left & lanes_where([&](int lane) { return low[lane] == low[first] && high[lane] == high[first]; });
    const auto routine = kernel.routines.find(static_cast<int>(low[first]));
    if (high[first] != function_window || routine == kernel.routines.end() || routine->first == kernel.entry) {
      report_bad_call(issue, group,
                      " calls through a pointer that is not to a device function. A pointer to a function, or "
                      "an object with virtual functions, must be made on the device.");
      return;
    }
    enter(issue, site, counter, routine->second, group);
    left &= ~group;
  }
}

}  // namespace

bool call(const Issue& issue, int counter) {
  const Call& site = issue.frame.routine->calls[issue.operation.target];
  if (site.callee == Call::Callee::function) {
    enter(issue, site, counter, issue.turn.grid.kernel.routines.at(site.function), issue.lanes);
  } else if (site.callee == Call::Callee::pointer) {
    call_through_pointers(issue, site, counter);
  } else {
    if (!system_call(issue, site)) return false;
    issue.warp.add({&issue.frame, counter + 1, issue.lanes});
  }
  return true;
}

void return_from_call(const Issue& issue) {
  Frame& frame = issue.frame;
  if (frame.caller == nullptr) {
    exit_threads(issue);
    return;
  }
  const Routine& caller = *frame.caller->routine;
  const Call& site = caller.calls[caller.operations[frame.return_to - 1].target];
  pass(issue.lanes, frame, frame.routine->results, *frame.caller, site.results);
  issue.warp.add({frame.caller, frame.return_to, issue.lanes});
  issue.warp.leave(frame, issue.lanes, issue.turn.worker.frames);
}

void exit_threads(const Issue& issue) {
  issue.warp.alive &= ~issue.lanes;
  for (Frame* frame = &issue.frame; frame != nullptr;)
    issue.warp.leave(*std::exchange(frame, frame->caller), issue.lanes, issue.turn.worker.frames);
  resume_warp_syncs(issue.turn, issue.warp);
}

}  // namespace warpscope::simulator
