#pragma once

#include <cstdint>
#include <vector>

#include "inspect/report.hpp"

// What the counters mean, in plain words.
namespace warpscope::inspect {

// Instructions, sectors, wavefronts and atomic requests, added up. It only ranks code, and predicts no time.
std::int64_t work_of(const simulator::Counters& counters);

struct CostlyLine {
  Place place;  // its note says what is costly there
  bool is_wasteful = false;
};

// The line with the most work, and the next two that waste much of theirs, in the order of the source. A library's
// own code, and lines with little work, are left out.
std::vector<CostlyLine> costliest_lines(const LaunchGroup& group);

}  // namespace warpscope::inspect
