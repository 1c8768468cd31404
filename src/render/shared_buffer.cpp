#include "render/shared_buffer.hpp"

#include <glad/glad.h>
// GLAD must come first.
#include <cuda_gl_interop.h>

#include "gpu/check.hpp"

namespace warpscope::render {

SharedBuffer::GlBuffer::GlBuffer(std::int64_t bytes) {
  glGenBuffers(1, &name);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, GL_DYNAMIC_COPY);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

SharedBuffer::GlBuffer::~GlBuffer() { glDeleteBuffers(1, &name); }

SharedBuffer::SharedBuffer(std::int64_t bytes) : bytes_(bytes), buffer_(bytes) {
  gpu::check(cudaGraphicsGLRegisterBuffer(&resource_, name(), cudaGraphicsRegisterFlagsWriteDiscard),
             "registering an OpenGL buffer");
}

SharedBuffer::~SharedBuffer() {
  if (mapped_) gpu::check_release(cudaGraphicsUnmapResources(1, &resource_, idle_.get()), "unmapping an OpenGL buffer");
  gpu::check_release(cudaGraphicsUnregisterResource(resource_), "unregistering an OpenGL buffer");
}

void* SharedBuffer::map() {
  gpu::check(cudaGraphicsMapResources(1, &resource_, idle_.get()), "mapping an OpenGL buffer");
  mapped_ = true;
  // Mapping orders only this stream after OpenGL's last read, and the kernels run on another.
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
