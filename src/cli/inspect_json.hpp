#pragma once

#include <iosfwd>
#include <string>

#include "inspect/report.hpp"

namespace warpscope::cli {

// Writes a report as one JSON object, with no final newline. It has the field `file` if a submission is named.
void write_json(std::ostream& out, const inspect::Report& report, const std::string& submission = {});

}  // namespace warpscope::cli
