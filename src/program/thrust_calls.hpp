#pragma once

#include "program/recording.hpp"

namespace warpscope::program {

// A Thrust algorithm on an empty range makes no CUDA call, so the runtime never hears of it. This finds the algorithms
// in the sources whose lines queued no work, and puts each among the calls, before the first of a later line.
void add_idle_calls(Recording& recording);

// What the user would call a launch: its kernel, or the Thrust algorithm that its line names.
std::string title_of(const Recording& recording, const inspect::Launch& launch);

}  // namespace warpscope::program
