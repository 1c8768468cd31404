#include "engine/data/memory.hpp"

#include <bit>
#include <new>

namespace warpscope {

Memory::Memory(Where where, std::int64_t bytes) : bytes_(bytes) {
  if (where == Where::device) {
    device_ = gpu::Buffer(bytes);
    return;
  }
  constexpr std::int64_t cache_line = 64;
  host_.reset(std::aligned_alloc(cache_line, round_up(bytes, cache_line)));
  if (!host_) throw std::bad_alloc();
}

void* Scratch::reserve_bytes(Where where, std::int64_t bytes) {
  Memory& memory = where == Where::host ? host_ : device_;
  if (memory.bytes() < bytes) {
    // The new block is allocated before the old is freed, so that a failure leaves the old one usable.
    memory = Memory(where, static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(bytes))));
  }
  return memory.data();
}

MutableBand Scratch::band(Where where, ElementType type, const Region& region) {
  const std::int64_t pitch = row_bytes(type, region.width);
  return {where, type, region, reserve(where, pitch * region.height), pitch};
}

}  // namespace warpscope
