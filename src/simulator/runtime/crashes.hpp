#pragma once

namespace warpscope::simulator::runtime {

// From now on a crash of the host's code is reported with its line, before the program dies of it. It is a finding if
// the cause is memory that CUDA allocated, and otherwise a remark. SIGXCPU, which `inspect` sends when the time is up,
// gets a finding with its line too.
void report_crashes();

}  // namespace warpscope::simulator::runtime
