#pragma once

#include <optional>
#include <vector>

#include "engine/data/canvas.hpp"
#include "render/display_path.hpp"
#include "render/line_drawer.hpp"
#include "render/shared_buffer.hpp"

namespace warpscope::render {

// A pane's picture: a buffer that is lent out for painting, and a texture that shows the last picture meanwhile.
class Surface {
 public:
  explicit Surface(DisplayPath path) : path_(path) {}

  Canvas lend(glm::ivec2 size, int line_count);
  // Once the painting is complete, copies it to the texture.
  void take_back();

  // Spent mapping and unmapping, so far.
  [[nodiscard]] double interop_seconds() const { return interop_seconds_; }
  [[nodiscard]] unsigned texture() const { return picture_.name(); }
  [[nodiscard]] bool has_picture() const { return !picture_.empty(); }

 private:
  DisplayPath path_;
  Canvas lent_;
  double interop_seconds_ = 0;
  std::optional<GlBuffer> buffer_;
  std::optional<SharedBuffer> shared_;  // on the interop path
  std::vector<std::byte> on_host_;      // on the others
  GlTexture picture_{GlTexture::Format::colour};
  GlTexture depths_{GlTexture::Format::depth};
  std::optional<LineDrawer> lines_;
};

}  // namespace warpscope::render
