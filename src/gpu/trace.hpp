#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gpu/kernel_facts.hpp"
#include "gpu/stream.hpp"

namespace warpscope::gpu {

// One operation on the timeline, from when its stream reached it until it was done. For a kernel, that includes any
// wait for free multiprocessors.
struct Span {
  enum class Kind { kernel, to_device, to_host, on_device };

  Kind kind = Kind::kernel;
  std::string name;
  int lane = 0;      // its stream: 0 is the main one, and the others are numbered in order of first use
  double start = 0;  // in seconds from the start of the trace
  double end = 0;
  std::int64_t bytes = 0;  // of a copy or a fill

  // Whether it is a copy between the host and the device.
  [[nodiscard]] bool is_transfer() const { return kind == Kind::to_device || kind == Kind::to_host; }
};

// The timeline of a piece of GPU work, and facts about the kernels that it launched.
struct Trace {
  static constexpr std::size_t most_spans = 256;

  std::vector<Span> spans;           // of the first most_spans operations only
  std::vector<KernelFacts> kernels;  // these count every launch, with or without a span
  double seconds = 0;
  std::int64_t operations = 0;

  // The total time of the copies in each direction. If some copies have no span, the time of the others is scaled up by
  // bytes.
  double seconds_to_device = 0;
  double seconds_to_host = 0;
};

// Times each operation that `work` enqueues, with a CUDA event before it and another after it. The work must end with
// all its streams joined to `main`.
Trace trace(const Stream& main, const std::function<void()>& work);

}  // namespace warpscope::gpu
