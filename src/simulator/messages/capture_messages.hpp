#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "simulator/model/launch.hpp"

// What the runtime says when it is asked to capture a run for the window. Arrays and PTX are too large for messages, so
// they go into files in the capture's folder.
namespace warpscope::simulator {

constexpr int no_array = -1;
constexpr std::size_t most_captured_calls = 20'000;
constexpr std::size_t most_captured_launches = 1'000;

inline std::string contents_file(int number) { return "contents-" + std::to_string(number); }
inline std::string module_file(int number) { return "module-" + std::to_string(number) + ".ptx"; }

// An allocation, or a variable of a module. It is sent before the first message that names its number.
struct ArrayReport {
  int number = 0;  // from 0 up
  Address address = 0;
  std::int64_t bytes = 0;
  HostCall call = no_call;
  std::string symbol;  // a variable's mangled name
  int module = -1;     // and its module
  // For a pitched array: the bytes of a row that were asked for, and the bytes from one row to the next.
  std::int64_t row_bytes = 0;
  std::int64_t pitch = 0;
};

// A call that allocates, frees, queues work, orders work, or fails.
struct CallReport {
  enum class Kind { other, allocation, release, copy, fill, launch, ordering };

  Kind kind = Kind::other;
  std::string name;  // the call's, or the kernel's
  HostCall call = no_call;
  int stream = -1;  // -1 if it concerns no one stream
  int to = no_array;
  int from = no_array;
  std::int64_t bytes = 0;
  std::int64_t launch = -1;  // its number, if the kernel ran
  std::string error;         // "cudaErrorInvalidValue"
};

// An array at one moment, as the numbers of two contents files.
struct ArrayState {
  int array = 0;
  int contents = 0;
  int written = -1;  // it has a set bit for each bit that has been written. -1 if all have
};

// All that is needed to replay a launch, and its result.
struct LaunchCapture {
  std::int64_t launch = 0;
  int module = 0;
  std::string symbol;  // the kernel's mangled name
  std::vector<std::uint8_t> arguments;
  std::int64_t dynamic_shared_bytes = 0;
  std::vector<ArrayState> before;
  std::vector<ArrayState> after;
};

// The card's time for a launch that Settings::raced_launches names.
struct RacedTime {
  std::int64_t launch = 0;
  double median_seconds = 0;
  double spread = 0;
  int samples = 0;
};

}  // namespace warpscope::simulator
