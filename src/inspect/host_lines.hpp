#pragma once

#include <map>
#include <stop_token>

#include "inspect/build.hpp"
#include "inspect/transcript.hpp"

namespace warpscope::inspect {

// For each of the host's calls, the innermost line of its backtrace that lies in the user's files.
std::map<simulator::HostCall, Place> find_host_lines(const Transcript& transcript, Build& build,
                                                     const Toolchain& toolchain, const std::stop_token& stop);

}  // namespace warpscope::inspect
