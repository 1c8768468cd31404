#pragma once

#include <string>

namespace warpscope::gpu {

// An NVTX range, so that Nsight shows the names that the window does. It costs next to nothing without a profiler.
class NamedRange {
 public:
  explicit NamedRange(const std::string& name);
  NamedRange(const NamedRange&) = delete;
  NamedRange& operator=(const NamedRange&) = delete;
  ~NamedRange();
};

}  // namespace warpscope::gpu
