#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "engine/view.hpp"
#include "render/display_path.hpp"
#include "render/shared_buffer.hpp"

namespace warpscope::render {

// A pane's picture: a buffer that is lent out for painting, and a texture that shows the last picture meanwhile.
class Surface {
 public:
  explicit Surface(DisplayPath path);
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface();

  Canvas lend(glm::ivec2 size);
  // Once the painting is complete, copies it to the texture.
  void take_back();

  [[nodiscard]] unsigned texture() const { return texture_; }
  [[nodiscard]] bool has_picture() const { return texture_size_.x > 0; }

 private:
  DisplayPath path_;
  std::optional<SharedBuffer> shared_;
  std::vector<Pixel> on_host_;
  glm::ivec2 lent_size_{0};
  glm::ivec2 texture_size_{0};
  unsigned texture_ = 0;
};

}  // namespace warpscope::render
