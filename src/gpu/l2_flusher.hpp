#pragma once

#include "gpu/buffer.hpp"

namespace warpscope::gpu {

// Empties the L2 cache before a timing sample, by filling a buffer of twice its size. Otherwise a small job would find
// its input there from the sample before. The buffer is allocated at the first flush.
class L2Flusher {
 public:
  // Only enqueues the work.
  void flush(const Stream& stream);

 private:
  Buffer filler_;
};

}  // namespace warpscope::gpu
