#pragma once

#include <functional>
#include <memory>

#include "user_code/compile/bounds_check.hpp"
#include "user_code/compile/build.hpp"
#include "user_code/contract/launcher.hpp"

namespace warpscope::user_code {

// A user's compiled code, loaded into the worker process. gpu::LaunchWatch sees every launch that it makes.
class LoadedCode {
 public:
  LoadedCode() = default;
  LoadedCode(const LoadedCode&) = delete;
  LoadedCode& operator=(const LoadedCode&) = delete;
  virtual ~LoadedCode() = default;

  // Runs the bounds-checked copy, if there is one, for `seconds` at most. Throws Fault on an access outside the ranges.
  virtual void dry_run(const Words& /*words*/, const AllowedRanges& /*ranges*/, double /*seconds*/) {}
  // Does the set-up for these arguments that should not be timed, such as calling the user's configure().
  virtual void prepare(const Words& /*words*/) {}
  // Whether all the code's work goes into the stream that was given to load_code(). A user's host code may use any.
  [[nodiscard]] virtual bool keeps_to_stream() const { return true; }

  // On return, the work is either enqueued in that stream or complete. Throws Fault.
  virtual void launch(Words& words) = 0;
};

std::unique_ptr<LoadedCode> load_code(const Binary& binary, const gpu::Stream& stream);

// Loads host code alone. `wait_for_device` waits for the work of the runtime that the code uses, and throws if it
// failed.
std::unique_ptr<LoadedCode> load_host_code(const Binary& binary, std::function<void()> wait_for_device);

}  // namespace warpscope::user_code
