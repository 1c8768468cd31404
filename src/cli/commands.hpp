#pragma once

#include <iosfwd>

#include "cli/request.hpp"
#include "core/error.hpp"
#include "engine/spread/team.hpp"

// The program's commands. Each is defined in the file of the same name.
namespace warpscope::cli {

ExitStatus window_command(const Request& request, std::ostream& out);
ExitStatus run_command(const Request& request, Team& team, std::ostream& out);
ExitStatus export_command(const Request& request);
ExitStatus verify_command(const Request& request, std::ostream& out);
ExitStatus bench_command(const Request& request, std::ostream& out);
ExitStatus check_command(const Request& request, std::ostream& out);
ExitStatus inspect_command(const Request& request, std::ostream& out);
ExitStatus doctor_command(const Request& request, std::ostream& out);

}  // namespace warpscope::cli
