#include "render/shared_buffer.hpp"

#include <glad/glad.h>
// GLAD must come first.
#include <cuda_gl_interop.h>

#include "gpu/check.hpp"

namespace warpscope::render {

SharedBuffer::SharedBuffer(const GlBuffer& buffer) {
  gpu::check(cudaGraphicsGLRegisterBuffer(&resource_, buffer.name(), cudaGraphicsRegisterFlagsWriteDiscard),
             "registering an OpenGL buffer");
}

SharedBuffer::~SharedBuffer() {
  if (mapped_) gpu::check_release(cudaGraphicsUnmapResources(1, &resource_, idle_.get()), "unmapping an OpenGL buffer");
  gpu::check_release(cudaGraphicsUnregisterResource(resource_), "unregistering an OpenGL buffer");
}

void* SharedBuffer::map() {
  gpu::check(cudaGraphicsMapResources(1, &resource_, idle_.get()), "mapping an OpenGL buffer");
  mapped_ = true;
  // Mapping makes only this stream wait for OpenGL's last read. The kernels run on another stream, so the host must
  // wait here.
  idle_.synchronize();
  void* memory = nullptr;
  std::size_t size = 0;
  gpu::check(cudaGraphicsResourceGetMappedPointer(&memory, &size, resource_), "mapping an OpenGL buffer");
  return memory;
}

void SharedBuffer::unmap() {
  mapped_ = false;
  gpu::check(cudaGraphicsUnmapResources(1, &resource_, idle_.get()), "unmapping an OpenGL buffer");
}

}  // namespace warpscope::render
