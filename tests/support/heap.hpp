#pragma once

#include <malloc.h>

#include <cstdint>

namespace warpscope::test {

// The bytes that all threads have allocated and not freed.
inline std::int64_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

}  // namespace warpscope::test
