#pragma once

#include <sys/types.h>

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

// The `warpscope` that was built beside the tests.
std::string program_path();

}  // namespace warpscope::test
