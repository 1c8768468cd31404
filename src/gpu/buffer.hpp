#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

#include "gpu/stream.hpp"

namespace warpscope::gpu {

// Uninitialised device memory.
class Buffer {
 public:
  // An upper bound on the alignment to which cudaMallocPitch pads a row, for estimating memory before allocating it.
  static constexpr std::int64_t pitch_alignment = 512;

  Buffer() = default;
  explicit Buffer(std::int64_t bytes);

  // Allocates `rows` rows with cudaMallocPitch, which pads each so that a warp's loads from its start coalesce. pitch()
  // is then the number of bytes from one row to the next.
  static Buffer pitched(std::int64_t row_bytes, std::int64_t rows);

  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(memory_.get());
  }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  [[nodiscard]] std::int64_t pitch() const { return pitch_; }

 private:
  struct Freer {
    void operator()(void* memory) const;
  };
  void own(void* memory);

  std::unique_ptr<void, Freer> memory_;
  std::int64_t bytes_ = 0;
  std::int64_t pitch_ = 0;
};

// The start and the size of every Buffer in the process.
std::map<const void*, std::int64_t> live_buffers();

// Uninitialised host memory that is pinned, so that a copy to or from it can run while the host goes on.
class PinnedBuffer {
 public:
  PinnedBuffer() = default;
  explicit PinnedBuffer(std::int64_t bytes);

  [[nodiscard]] void* data() const { return memory_.get(); }

 private:
  struct Freer {
    void operator()(void* memory) const;
  };
  std::unique_ptr<void, Freer> memory_;
};

// These three only enqueue their work in `stream`. A copy's source and destination may each be on the host or the
// device.
void fill(void* memory, int byte, std::int64_t bytes, const Stream& stream);
void copy(void* to, const void* from, std::int64_t bytes, const Stream& stream);
void copy_rows(void* to, std::int64_t to_pitch, const void* from, std::int64_t from_pitch, std::int64_t row_bytes,
               std::int64_t rows, const Stream& stream);

}  // namespace warpscope::gpu
