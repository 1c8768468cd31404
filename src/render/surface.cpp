#include "render/surface.hpp"

#include <glad/glad.h>

namespace warpscope::render {

Surface::Surface(DisplayPath path) : path_(path) {
  glGenTextures(1, &texture_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

Surface::~Surface() { glDeleteTextures(1, &texture_); }

Canvas Surface::lend(glm::ivec2 size) {
  lent_size_ = size;
  const std::int64_t pixels = std::int64_t{size.x} * size.y;
  if (path_ != DisplayPath::interop) {
    on_host_.resize(pixels);
    return {Where::host, on_host_.data()};
  }
  // Registering is slow, so the buffer grows in steps and a dragged splitter seldom needs a new one.
  const std::int64_t bytes = pixels * std::int64_t{sizeof(Pixel)};
  if (!shared_ || shared_->bytes() < bytes) shared_.emplace(round_up(bytes, 1 << 20));
  return {Where::device, static_cast<Pixel*>(shared_->map())};
}

void Surface::take_back() {
  glBindTexture(GL_TEXTURE_2D, texture_);
  if (texture_size_ != lent_size_) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, lent_size_.x, lent_size_.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    texture_size_ = lent_size_;
  }
  if (shared_) {
    shared_->unmap();
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, shared_->name());
  }
  // With a buffer bound, the pointer is an offset into it.
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, lent_size_.x, lent_size_.y, GL_RGBA, GL_UNSIGNED_BYTE,
                  shared_ ? nullptr : on_host_.data());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace warpscope::render
