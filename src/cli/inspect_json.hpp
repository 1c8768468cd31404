#pragma once

#include <iosfwd>
#include <string>

#include "engine/model/workload.hpp"
#include "inspect/report.hpp"

namespace warpscope::cli {

// Writes an object with the field `launches` added, and no final newline.
void write_with_launches(std::ostream& out, const Json& object, const std::vector<inspect::Launch>& launches);

// Writes a report as one JSON object, with no final newline. It has the field `file` if a submission is named.
void write_json(std::ostream& out, const inspect::Report& report, const std::string& submission = {});

}  // namespace warpscope::cli
