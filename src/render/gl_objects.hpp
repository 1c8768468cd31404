#pragma once

#include <cstdint>
#include <glm/vec2.hpp>

namespace warpscope::render {

// Owns an OpenGL buffer object. As in OpenGL, an object's "name" is its integer handle.
class GlBuffer {
 public:
  explicit GlBuffer(std::int64_t bytes);
  GlBuffer(const GlBuffer&) = delete;
  GlBuffer& operator=(const GlBuffer&) = delete;
  ~GlBuffer();

  [[nodiscard]] unsigned name() const { return name_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  void upload(const void* data, std::int64_t bytes) const;

 private:
  unsigned name_ = 0;
  std::int64_t bytes_;
};

// Owns a 2D OpenGL texture, of RGBA pixels or of one float for each depth.
class GlTexture {
 public:
  enum class Format { colour, depth };

  explicit GlTexture(Format format);
  GlTexture(const GlTexture&) = delete;
  GlTexture& operator=(const GlTexture&) = delete;
  ~GlTexture();

  [[nodiscard]] unsigned name() const { return name_; }
  [[nodiscard]] bool empty() const { return size_.x == 0; }
  // Resizes the texture to `size`, and fills it from `buffer`, starting `offset` bytes in.
  void load(glm::ivec2 size, const GlBuffer& buffer, std::int64_t offset);

 private:
  Format format_;
  unsigned name_ = 0;
  glm::ivec2 size_{0};
};

}  // namespace warpscope::render
