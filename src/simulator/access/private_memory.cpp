#include "simulator/access/private_memory.hpp"

#include "simulator/access/faults.hpp"
#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

// The compiler keeps none of their names.
ArrayName local_arrays() { return {"the thread's local array"}; }

void access_frame(Request& request, Frame& frame, LaneMask lanes, std::uint32_t start) {
  const std::uint32_t stride = frame.routine->frame_bytes;
  const Row offsets = row_of([&](int lane) { return request.low[lane] - start + lane * stride; });
  access_scratchpad(request, frame.local, {offsets, lanes, request.bytes}, local_arrays);
}

// Reports the lanes whose accesses do not lie within `size` bytes from `start`, and returns the rest.
LaneMask lanes_within(Request& request, LaneMask lanes, std::uint32_t start, std::uint32_t size, ArrayName (*name)()) {
  const std::uint32_t end = size < request.bytes ? 0 : size - request.bytes + 1;
  const LaneMask outside = lanes & lanes_where([&](int lane) { return request.low[lane] - start >= end; });
  if (outside != 0)
    report_overrun(request, outside, name(), size, static_cast<std::int32_t>(request.low[first_lane(outside)] - start));
  return lanes & ~outside;
}

// The lanes' addresses are in the frame's slot, which starts at `start`. They are left without the gaps.
void access_arrays(Request& request, Frame& frame, LaneMask lanes, std::uint32_t start) {
  const Routine& routine = *frame.routine;
  const auto array_of = [&](int lane) {
    return &routine.arrays.nearest(static_cast<std::int32_t>(request.low[lane] - start));
  };
  LaneMask inside = 0;
  for (LaneMask left = lanes; left != 0;) {
    const LocalArrays::Array& array = *array_of(first_lane(left));
    const std::uint32_t first = start + array.position;
    // The compiler may widen a load at an array's end to the size that its alignment allows.
    const std::uint32_t reach =
        std::min(array.bytes + (request.loads() ? request.bytes - 1 : 0), routine.addressable_bytes - array.offset);
    const std::uint32_t end = reach < request.bytes ? 0 : reach - request.bytes + 1;
    const LaneMask within = left & lanes_where([&](int lane) { return request.low[lane] - first < end; });
    left &= ~within;
    LaneMask outside = 0;
    for (const int lane : Lanes{left}) outside |= array_of(lane) == &array ? lane_bit(lane) : 0;
    if (outside != 0) {
      report_overrun(request, outside, local_arrays(), array.bytes,
                     static_cast<std::int32_t>(request.low[first_lane(outside)] - first));
    }
    left &= ~outside;
    inside |= within;
    const std::uint32_t gaps = array.position - array.offset;
    if (gaps == 0) continue;
    request.low = row_of([&](int lane) { return request.low[lane] - ((within & lane_bits[lane]) != 0 ? gaps : 0); });
  }
  access_frame(request, frame, inside, start);
}

}  // namespace

Frame* frame_holding(Frame& frame, std::uint32_t address) {
  Frame* holder = &frame;
  while (holder != nullptr && static_cast<std::size_t>(holder->depth) != local_slots.slot_of(address))
    holder = holder->caller;
  return holder;
}

void access_own_frame(Request& request) { access_frame(request, request.issue.frame, request.issue.lanes, 0); }

void access_local(Request& request, LaneMask lanes) {
  for (LaneMask left = lanes; left != 0;) {
    const std::uint32_t address = request.low[first_lane(left)];
    const std::size_t slot = local_slots.slot_of(address);
    Frame* const frame = frame_holding(request.issue.frame, address);
    if (frame == nullptr) {
      report_fatal(request, left, Code::out_of_bounds,
                   "local memory, far outside its arrays or in a function that has returned.");
      return;
    }
    const LaneMask group = left & lanes_where([&](int lane) { return local_slots.slot_of(request.low[lane]) == slot; });
    access_arrays(request, *frame, group, local_slots.start(slot));
    left &= ~group;
  }
  request.record_step(ptx::Space::local, lanes, 0);
}

void access_arguments(Request& request, LaneMask lanes) {
  if (!request.loads()) {
    report_fatal(request, lanes, Code::out_of_bounds, "the kernel's arguments, which it may only read.");
    return;
  }
  const std::vector<std::byte>& arguments = request.issue.turn.grid.launch.arguments;
  const LaneMask inside = lanes_within(request, lanes, arguments_start, static_cast<std::uint32_t>(arguments.size()),
                                       [] { return ArrayName{"the kernel's arguments"}; });
  const Row offsets = row_of([&](int lane) { return request.low[lane] - arguments_start; });
  Footprint{offsets, inside, request.bytes}.gather(request.values.data(), arguments.data());
}

}  // namespace warpscope::simulator
