#include <iostream>

#include "cli/program.hpp"
#include "core/host_memory.hpp"
#include "user_code/worker/worker.hpp"
#include "workloads/registry.hpp"

int main(int argc, char** argv) {
  using namespace warpscope::cli;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (warpscope::user_code::asks_for_worker(arguments)) warpscope::user_code::serve_as_worker(arguments);
  warpscope::fit_threads_to_ulimit();
  return static_cast<int>(run_program(arguments, warpscope::all_workloads(), std::cout));
}
