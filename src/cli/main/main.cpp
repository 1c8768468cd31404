#include <iostream>

#include "cli/program.hpp"
#include "core/host_memory.hpp"
#include "user_code/worker/worker.hpp"
#include "workloads/registry.hpp"

int main(int argc, char** argv) {
  using namespace warpscope::cli;
  if (warpscope::user_code::asks_for_worker({argv + 1, argv + argc})) warpscope::user_code::serve_as_worker();
  warpscope::fit_threads_to_ulimit();
  return static_cast<int>(run_program({argv + 1, argv + argc}, warpscope::all_workloads(), std::cout));
}
