#pragma once

#include <sched.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "support/fixtures.hpp"
#include "support/process.hpp"

// Jobs for the tests of checkpoints and of MPI.
namespace warpscope::test {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Each takes some seconds on any machine, with one thread.
inline Arguments long_job(const std::string& workload) {
  if (workload == "rays") return {"rays", "aircraft", "--theta", "80", "--phi", "0:36:1", "--impl", "cpu"};
  return {"genes", "builtin:teams", "--runs", "20000", "--time", "1500", "--set", "r=3", "--impl", "cpu"};
}

inline Arguments on_one_core(const Arguments& command) {
  return Arguments{"taskset", "-c", std::to_string(sched_getcpu())} + command;
}

// Waits until the checkpoint has records, and none is being written.
inline bool has_saved_some(const std::string& checkpoint) {
  std::string before;
  return soon([&] {
    const std::string bytes = std::filesystem::exists(checkpoint) ? read_file(checkpoint) : "";
    return std::exchange(before, bytes) == bytes && bytes.size() > bytes.find('\n') + 100;
  });
}

}  // namespace warpscope::test
