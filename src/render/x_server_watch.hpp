#pragma once

#include <functional>

namespace warpscope::render {

// Xlib ends the process when its server goes away or reports an error. While one of these exists, `last_words` is
// called first, and the exit status is ExitStatus::machine. Make it on the main thread, once there is a window. On
// Wayland it does nothing.
class XServerWatch {
 public:
  // `last_words` is called from inside Xlib, so it must use neither the window nor OpenGL.
  explicit XServerWatch(std::function<void()> last_words);
  XServerWatch(const XServerWatch&) = delete;
  XServerWatch& operator=(const XServerWatch&) = delete;
  ~XServerWatch();

 private:
  void* xlib_;
  void* earlier_io_handler_ = nullptr;
  void* earlier_error_handler_ = nullptr;
};

}  // namespace warpscope::render
