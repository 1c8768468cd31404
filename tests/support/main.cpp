#include <gmock/gmock.h>

#include <iostream>

#include "cli/program.hpp"
#include "support/dead_display.hpp"
#include "user_code/worker/worker.hpp"
#include "workloads/registry.hpp"

// A user's kernel runs in a worker, which is the running program started again. So the test program must be able to
// serve as a worker too.
int main(int argc, char** argv) {
  using namespace warpscope;
  if (user_code::asks_for_worker({argv + 1, argv + argc})) user_code::serve_as_worker({argv + 1, argv + argc});
  if (argc > 1 && std::string_view(argv[1]) == test::dying_display_flag) {
    test::kill_display_after(20);
    return static_cast<int>(cli::run_program({argv + 2, argv + argc}, all_workloads(), std::cout));
  }
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
