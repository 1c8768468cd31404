#include "cli/commands.hpp"
#include "engine/model/teaching.hpp"

namespace warpscope::cli {

ExitStatus export_command(const Request& request) {
  const bool is_named = !request.implementations.empty() && request.implementations.front() != "auto";
  const Workload& workload = request.workload();
  export_program(workload, workload.implementation(is_named ? request.implementations.front() : "global"),
                 request.exported);
  return ExitStatus::done;
}

}  // namespace warpscope::cli
