#pragma once

#include <array>
#include <string>

#include "gpu/counts.hpp"

// What a kernel's counts alone say about it, with no time.
namespace warpscope {

// One way in which a line can be costly.
using Measure = std::int64_t (*)(const simulator::Counters&);

namespace measures {
std::int64_t sectors(const simulator::Counters& counters);
std::int64_t unused_bytes(const simulator::Counters& counters);
// The passes that the load and store unit makes: one for each 128 bytes of a global request, and one for each
// wavefront in shared memory.
std::int64_t memory_passes(const simulator::Counters& counters);
std::int64_t conflicts(const simulator::Counters& counters);
std::int64_t idle_lanes(const simulator::Counters& counters);
std::int64_t instructions(const simulator::Counters& counters);
// By gpu::Arithmetic.
extern const std::array<Measure, 3> arithmetic;
}  // namespace measures

// For each gpu::Arithmetic, its warp instructions times 32, since an idle lane takes its turn in a unit all the same.
std::array<double, 3> lane_slots(const simulator::Counters& counters);

// The counts with only the lines that lead in some measure, which is all that a report needs to keep.
gpu::KernelCounts with_costliest_lines(gpu::KernelCounts counts);

// "line 23 of global.cu has 41% of them"
std::string costliest_line(const gpu::KernelCounts& counts, Measure measure);

// The plainest waste that the counts show, as a clause with its line: scattered accesses, bank conflicts or idle
// lanes. Empty if there is little.
std::string waste_in(const gpu::KernelCounts& counts);

// "41%", or "0.3%"
std::string percent(double share);

}  // namespace warpscope
