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

  // Returns a canvas of `size` pixels, with room for `line_count` lines, for the engine to paint. It is in device
  // memory on the interop path and in host memory otherwise, and is valid until take_back().
  Canvas lend(glm::ivec2 size, int line_count);
  // Call it once the painting is complete. It copies the canvas to the texture, and draws the canvas's lines over that.
  void take_back();

  // The total time spent mapping and unmapping the buffer, or uploading it on the paths without interop.
  [[nodiscard]] double interop_seconds() const { return interop_seconds_; }
  [[nodiscard]] unsigned texture() const { return picture_.name(); }
  [[nodiscard]] bool has_picture() const { return !picture_.empty(); }

 private:
  DisplayPath path_;
  Canvas lent_;
  double interop_seconds_ = 0;
  std::optional<GlBuffer> buffer_;
  std::optional<SharedBuffer> shared_;  // on the interop path
  std::vector<std::byte> on_host_;      // on the other paths
  GlTexture picture_{GlTexture::Format::colour};
  GlTexture depths_{GlTexture::Format::depth};
  std::optional<LineDrawer> lines_;
};

}  // namespace warpscope::render
