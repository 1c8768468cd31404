#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "inspect/report.hpp"
#include "program/array_layout.hpp"
#include "ptx/module.hpp"
#include "user_code/compile/build_folder.hpp"

namespace warpscope::program {

// A program, and how to run it. Each of its sources has a text, so that it can be built again whatever becomes of the
// files.
struct Request {
  inspect::Program program;
  inspect::Options options;
};

struct Array : simulator::ArrayReport {
  std::string name;  // no two arrays of a recording have the same
  inspect::Place place;
  ArrayLayout layout;
};

// A CUDA call, or a call of a Thrust algorithm that made none.
struct Call : simulator::CallReport {
  inspect::Place place;
  bool launched_nothing = false;

  [[nodiscard]] bool queues_work() const { return kind == Kind::launch || kind == Kind::copy || kind == Kind::fill; }
};

// A launch by its kernel, and how many of that kernel came before it. An edit or a new constant mostly leaves that
// alone.
struct LaunchName {
  std::string kernel;
  std::int64_t nth = 0;

  friend bool operator==(const LaunchName&, const LaunchName&) = default;
};

// The number of that launch in a report, or else of the kernel's last, or else -1.
std::int64_t find_launch(const inspect::Report& report, const LaunchName& name);
LaunchName name_of_launch(const inspect::Report& report, std::int64_t launch);

// One run of a program: its report, its calls, and its arrays before and after each launch. record() makes it. It does
// not change afterwards, so any threads may share it. The arrays stay in files for as long as it lives.
class Recording {
 public:
  explicit Recording(Request made_from);

  const int serial;  // no two recordings have the same
  Request request;
  inspect::Report report;
  std::vector<Array> arrays;  // by number
  std::vector<Call> calls;
  std::map<std::string, std::string> texts;  // of the user's files that kernels came from, as they were compiled

  // Null if the launch was not captured.
  [[nodiscard]] const simulator::LaunchCapture* capture_of(std::int64_t launch) const;
  // Null if the array was not there.
  [[nodiscard]] const simulator::ArrayState* state_of(std::int64_t launch, int array, bool after) const;
  // The array that is most likely a launch's result, or no_array.
  [[nodiscard]] int result_of(std::int64_t launch) const;
  // The user's name for a path in the PTX. Empty for a library's file.
  [[nodiscard]] std::string file_name(const std::string& path) const;

  // These throw MachineError if a file has gone.
  void read(int contents, std::int64_t offset, std::span<std::byte> bytes) const;
  [[nodiscard]] std::string ptx_text(int module) const;
  [[nodiscard]] const ptx::Module& module(int number) const;

 private:
  user_code::BuildFolder folder_;
  mutable std::mutex mutex_;
  mutable std::map<int, ptx::Module> modules_;
};

}  // namespace warpscope::program
