#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "engine/data/band.hpp"
#include "gpu/buffer.hpp"

namespace warpscope {

// Uninitialised memory on the host or on the device.
class Memory {
 public:
  Memory() = default;
  Memory(Where where, std::int64_t bytes);
  explicit Memory(gpu::Buffer buffer) : bytes_(buffer.bytes()), device_(std::move(buffer)) {}

  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return host_ ? static_cast<T*>(host_.get()) : device_.data<T>();
  }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

 private:
  struct Freer {
    void operator()(void* memory) const { std::free(memory); }
  };
  std::int64_t bytes_ = 0;
  std::unique_ptr<void, Freer> host_;
  gpu::Buffer device_;
};

// Temporary memory: one block on the host, and one on the device. They only grow, so repeated use allocates nothing.
// A run may own one as a member. For memory that is needed only within a function, use a BorrowedScratch.
class Scratch {
 public:
  // Room for `count` elements. It invalidates what an earlier call returned for the same `where`.
  template <class T = std::byte>
  T* reserve(Where where, std::int64_t count) {
    return static_cast<T*>(reserve_bytes(where, count * static_cast<std::int64_t>(sizeof(T))));
  }

  // The same, as a band with no gaps between its rows.
  MutableBand band(Where where, ElementType type, const Region& region);

 private:
  void* reserve_bytes(Where where, std::int64_t bytes);

  Memory host_;
  Memory device_;
};

}  // namespace warpscope
