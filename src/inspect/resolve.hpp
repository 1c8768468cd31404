#pragma once

#include <map>

#include "inspect/report.hpp"
#include "inspect/transcript.hpp"
#include "inspect/user_files.hpp"

namespace warpscope::inspect {

// Moves a transcript into the report, in terms of the user's files and lines. Findings and launches that then turn out
// to be of the same lines are merged.
void resolve(Transcript transcript, std::map<simulator::HostCall, Place> host_lines, UserFiles& files, Report& report);

}  // namespace warpscope::inspect
