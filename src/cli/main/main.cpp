#include <iostream>

#include "cli/program.hpp"
#include "cli/workloads.hpp"

int main(int argc, char** argv) {
  using namespace warpscope::cli;
  return static_cast<int>(run_program({argv + 1, argv + argc}, all_workloads(), std::cout));
}
