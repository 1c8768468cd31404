#include "cli/program.hpp"

#include <ostream>

#include "cli/commands.hpp"
#include "core/gpu_choice.hpp"

namespace warpscope::cli {
namespace {

ExitStatus dispatch(const Request& request, std::ostream& out) {
  if (request.gpu) choose_gpu(*request.gpu);
  switch (request.command) {
    case Command::help: out << request.help; return ExitStatus::done;
    case Command::window: return window_command(request, out);
    case Command::run: return run_command(request, alone(), out);
    case Command::export_program: return export_command(request);
    case Command::verify: return verify_command(request, out);
    case Command::bench: return bench_command(request, out);
    case Command::check: return check_command(request, out);
    case Command::inspect: return inspect_command(request, out);
    case Command::doctor: return doctor_command(request, out);
  }
  return ExitStatus::bad_input;
}

}  // namespace

ExitStatus run_program(const std::vector<std::string>& arguments, const WorkloadList& workloads, std::ostream& out) {
  try {
    const ExitStatus status = dispatch(parse_arguments(arguments, workloads), out);
    if (!out.flush()) throw MachineError("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    tell_user(describe(error));
    return exit_status_of(error);
  }
}

}  // namespace warpscope::cli
