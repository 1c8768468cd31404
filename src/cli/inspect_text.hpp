#pragma once

#include <cstddef>
#include <string>

#include "cli/page.hpp"
#include "inspect/report.hpp"

namespace warpscope::cli {

// The findings, the launches and the verdict, for a person to read.
std::string report_text(const inspect::Report& report, const TextStyle& style);

// One line on a submission, whose name is padded to `name_columns`.
std::string mark_text(const std::string& submission, std::size_t name_columns, const inspect::Report& report,
                      const TextStyle& style);

}  // namespace warpscope::cli
