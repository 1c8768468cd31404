#pragma once

#include <cstddef>

#include "engine/data/memory.hpp"

namespace warpscope {

// Lends Thrust the same device memory again and again, where it would call cudaMalloc in every algorithm. Each of ours
// asks for one block, and they follow each other on one stream, so the block is free whenever it is asked for.
class CachedAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) { return memory_.reserve<char>(Where::device, bytes); }
  void deallocate(char* /*block*/, std::size_t /*bytes*/) {}

 private:
  Scratch memory_;
};

}  // namespace warpscope
