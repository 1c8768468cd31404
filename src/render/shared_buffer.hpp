#pragma once

#include <cstdint>

#include "gpu/stream.hpp"

struct cudaGraphicsResource;

namespace warpscope::render {

// An OpenGL buffer that kernels write into. It is registered with CUDA once, and mapped for each frame.
class SharedBuffer {
 public:
  // Throws MachineError if CUDA cannot share with this OpenGL context.
  explicit SharedBuffer(std::int64_t bytes);
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  [[nodiscard]] unsigned name() const { return buffer_.name; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

  // Any stream may use the pointer. Its kernels must have completed before unmap().
  void* map();
  void unmap();

 private:
  struct GlBuffer {
    explicit GlBuffer(std::int64_t bytes);
    GlBuffer(const GlBuffer&) = delete;
    GlBuffer& operator=(const GlBuffer&) = delete;
    ~GlBuffer();
    unsigned name = 0;
  };

  std::int64_t bytes_;
  GlBuffer buffer_;
  gpu::Stream idle_;  // mapping on a busy stream would make the window wait for its kernels
  cudaGraphicsResource* resource_ = nullptr;
  bool mapped_ = false;
};

}  // namespace warpscope::render
