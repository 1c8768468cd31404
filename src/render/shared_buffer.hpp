#pragma once

#include "gpu/stream.hpp"
#include "render/gl_objects.hpp"

struct cudaGraphicsResource;

namespace warpscope::render {

// Lets kernels write into an OpenGL buffer. It is registered with CUDA once, and mapped for each frame.
class SharedBuffer {
 public:
  // Throws MachineError if CUDA cannot share with this OpenGL context.
  explicit SharedBuffer(const GlBuffer& buffer);
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  // Returns a device pointer to the buffer. Any stream may use it, but its kernels must have completed before unmap().
  void* map();
  void unmap();

 private:
  gpu::Stream idle_;  // used only for mapping: a busy stream would make the window wait for its kernels
  cudaGraphicsResource* resource_ = nullptr;
  bool mapped_ = false;
};

}  // namespace warpscope::render
