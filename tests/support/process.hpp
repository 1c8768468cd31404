#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "support/fixtures.hpp"

namespace warpscope::test {

// A child process whose output is kept. It is ended with this object.
class Process {
 public:
  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] bool running();
  void send_signal(int number) const;
  [[nodiscard]] std::string output_so_far() const;
  Outcome wait();

 private:
  Folder folder_;
  pid_t id_ = 0;
  int status_ = 0;
};

// Waits up to a minute for something that another process does, and returns whether it happened.
bool soon(const std::function<bool()>& condition);

// Whether `ids` starts with two process ids, and both processes have ended. Nobody need have reaped them.
bool have_ended(const std::string& ids);

// The `warpscope` that was built beside the tests.
std::string program_path();

// `warpscope-mpi`, and the launcher that ./run installs for it.
struct Mpi {
  std::string program = program_path() + "-mpi";
  std::string launcher = source_folder() / ".conda-mpi/bin/mpiexec";

  // Calls skip_or_fail() if either is missing.
  [[nodiscard]] bool found_or_skip() const;
};

}  // namespace warpscope::test
