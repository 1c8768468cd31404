#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gpu/kernel_facts.hpp"
#include "gpu/stream.hpp"

namespace warpscope::gpu {

// An operation, from when its stream came to it until it was done. A kernel may wait for room within that.
struct Span {
  enum class Kind { kernel, to_device, to_host, on_device };

  Kind kind = Kind::kernel;
  std::string name;
  int lane = 0;      // its stream, in order of first use after the main one
  double start = 0;  // in seconds
  double end = 0;
  std::int64_t bytes = 0;  // of a copy or a fill

  [[nodiscard]] bool crosses() const { return kind == Kind::to_device || kind == Kind::to_host; }
};

struct Trace {
  static constexpr std::size_t most_spans = 256;

  std::vector<Span> spans;           // the first ones, if there were more than that
  std::vector<KernelFacts> kernels;  // with all their launches counted
  double seconds = 0;
  std::int64_t operations = 0;

  // The time of the copies of one kind, scaled up by their bytes if some have no span.
  double seconds_to_device = 0;
  double seconds_to_host = 0;
};

// Times each operation that `work` enqueues, with a CUDA event on either side of it. The work must end with all its
// streams joined to `main`.
Trace trace(const Stream& main, const std::function<void()>& work);

}  // namespace warpscope::gpu
