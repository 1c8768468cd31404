#pragma once

#include "simulator/access/request.hpp"

// The memory that no other thread can change: a thread's local variables, and the kernel's arguments.
namespace warpscope::simulator {

void access_own_frame(Request& request);
void access_local(Request& request, LaneMask lanes);
void access_arguments(Request& request, LaneMask lanes);

// The frame that holds a local address, among `frame` and its callers, or null.
Frame* frame_holding(Frame& frame, std::uint32_t address);

}  // namespace warpscope::simulator
