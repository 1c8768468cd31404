#pragma once

#include <functional>
#include <memory>

#include "user_code/compile/bounds_check.hpp"
#include "user_code/compile/build.hpp"
#include "user_code/contract/launcher.hpp"

namespace warpscope::user_code {

// A user's code, in the worker's process. Its launches are told to gpu::LaunchWatch.
class LoadedCode {
 public:
  LoadedCode() = default;
  LoadedCode(const LoadedCode&) = delete;
  LoadedCode& operator=(const LoadedCode&) = delete;
  virtual ~LoadedCode() = default;

  // Runs its bounds-checked copy, if it has one, for `seconds` at most. Throws Fault if that leaves the ranges.
  virtual void dry_run(const Words& /*words*/, const AllowedRanges& /*ranges*/, double /*seconds*/) {}
  // What must be done for these arguments, and is not timed.
  virtual void prepare(const Words& /*words*/) {}
  // Whether all its work goes into the stream that it was loaded with.
  [[nodiscard]] virtual bool keeps_to_stream() const { return true; }

  // Its work is in `stream`, or complete, on return. Throws Fault.
  virtual void launch(Words& words) = 0;
};

std::unique_ptr<LoadedCode> load_code(const Binary& binary, const gpu::Stream& stream);

}  // namespace warpscope::user_code
