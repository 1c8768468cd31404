#include "render/gl_objects.hpp"

#include <glad/glad.h>

namespace warpscope::render {

GlBuffer::GlBuffer(std::int64_t bytes) : bytes_(bytes) {
  glGenBuffers(1, &name_);
  glBindBuffer(GL_ARRAY_BUFFER, name_);
  glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
}

GlBuffer::~GlBuffer() { glDeleteBuffers(1, &name_); }

void GlBuffer::upload(const void* data, std::int64_t bytes) const {
  glBindBuffer(GL_ARRAY_BUFFER, name_);
  glBufferSubData(GL_ARRAY_BUFFER, 0, bytes, data);
}

GlTexture::GlTexture(Format format) : format_(format) {
  glGenTextures(1, &name_);
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

GlTexture::~GlTexture() { glDeleteTextures(1, &name_); }

void GlTexture::load(glm::ivec2 size, const GlBuffer& buffer, std::int64_t offset) {
  const bool colour = format_ == Format::colour;
  const GLenum parts = colour ? GL_RGBA : GL_RED;
  const GLenum type = colour ? GL_UNSIGNED_BYTE : GL_FLOAT;
  glBindTexture(GL_TEXTURE_2D, name_);
  if (size != size_)
    glTexImage2D(GL_TEXTURE_2D, 0, colour ? GL_RGBA8 : GL_R32F, size.x, size.y, 0, parts, type, nullptr);
  size_ = size;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, parts, type, reinterpret_cast<const void*>(offset));
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace warpscope::render
