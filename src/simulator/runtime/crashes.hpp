#pragma once

namespace warpscope::simulator::runtime {

// From now on a crash of the host's code is reported with its line, before the program dies of it. It is a finding if
// the cause is memory that CUDA allocated, and otherwise a remark. SIGXCPU, which `inspect` sends when the time is up,
// gets a finding with its line too.
// A fault on a guarded page is no crash: it goes to EarlyAccesses, and the program carries on.
void report_crashes();

// Whether the program has left the handler for that in place.
bool handles_guarded_pages();

}  // namespace warpscope::simulator::runtime
