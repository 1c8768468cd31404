#pragma once

#include <chrono>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files/image.hpp"

struct GLFWwindow;

namespace warpscope::render {

// There is no display, or it has no OpenGL 3.3.
class NoWindow : public MachineError {
 public:
  using MachineError::MachineError;
};

// The driver has lost the OpenGL context, which still accepts every call but draws nothing.
class DisplayLost : public MachineError {
 public:
  using MachineError::MachineError;
};

// The program's one window and its OpenGL context. Only the main thread may use it, except for wake().
class Window {
 public:
  struct Options {
    std::optional<glm::ivec2> size;  // by default, most of the screen
    bool visible = true;
  };

  explicit Window(const Options& options);

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  [[nodiscard]] std::string renderer() const;  // the OpenGL device and version
  // How much larger than on a 96 dpi screen things should be drawn, in window coordinates.
  [[nodiscard]] float interface_scale() const;
  [[nodiscard]] bool minimised() const;

  void show();
  void set_title(const std::string& title);
  [[nodiscard]] bool closing() const;
  void close();
  // Cancels a request to close, and restores the window if it is minimised.
  void stay_open();
  void toggle_full_screen();

  // The files that were dropped on the window since the last call.
  std::vector<std::string> take_dropped_files();

  // Sleeps until the screen can show another frame. This limits the frame rate on virtual screens, where swapping
  // buffers does not wait for the vertical sync.
  void pace();
  void poll_events();
  void wait_for_event();
  void wait_for_event(double most_seconds);
  // Whether anything but input has called for a frame since this was last asked. Not every event does: Wayland sends
  // some after each frame.
  [[nodiscard]] bool take_news() const;
  // Ends a wait_for_event(). Any thread may call it.
  static void wake();

  static void clear(Pixel colour);
  // For when the scissor test is on. The corner is the lower left one.
  static void clear_within(glm::ivec2 corner, glm::ivec2 size, Pixel colour);
  // These two throw DisplayLost.
  [[nodiscard]] Image read_frame();  // before present()
  void present();
  // Waits until OpenGL has drawn everything.
  void finish();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };
  struct Destroyer {
    void operator()(GLFWwindow* window) const;
  };
  using SteadyClock = std::chrono::steady_clock;

  void require_live_context();

  Library library_;
  std::unique_ptr<GLFWwindow, Destroyer> window_;
  std::string title_;
  glm::ivec2 windowed_corner_{0};
  glm::ivec2 windowed_size_{0};
  std::vector<std::string> dropped_;
  SteadyClock::duration frame_period_{};
  SteadyClock::time_point next_frame_;
  unsigned test_framebuffer_ = 0;  // one pixel, for require_live_context()
  Pixel test_colour_ = 0;
  SteadyClock::time_point next_test_;
};

}  // namespace warpscope::render
