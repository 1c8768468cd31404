#pragma once

#include <stop_token>

#include "inspect/build.hpp"
#include "inspect/program.hpp"
#include "inspect/report.hpp"
#include "inspect/transcript.hpp"

namespace warpscope::inspect {

// The most that is kept of each of a program's two streams.
constexpr std::size_t most_kept_bytes = 16 << 20;

struct Run {
  int wait_status = 0;  // from waitpid()
  Limits limits;        // those that held, since the machine may have less memory free than was asked for
  bool passed_time_limit = false;
  bool passed_memory_limit = false;
  KeptText output;
  KeptText errors;
  Transcript transcript;
};

// Runs a built program to its end, or to one of its limits. Throws Cancelled.
Run run(const Build& build, const Toolchain& toolchain, const Options& options, const Observer& observer,
        const std::stop_token& stop);

}  // namespace warpscope::inspect
