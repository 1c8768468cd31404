#pragma once

#include <cstddef>

#include "engine/data/memory.hpp"

namespace warpscope {

// An allocator for Thrust's temporary storage, which spares each algorithm its cudaMalloc and cudaFree. It hands out
// the same block every time. That is safe because each algorithm that we call asks for only one block, and they all run
// in turn in one stream.
class CachedAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) { return memory_.reserve<char>(Where::device, bytes); }
  void deallocate(char* /*block*/, std::size_t /*bytes*/) {}

 private:
  Scratch memory_;
};

}  // namespace warpscope
