#include "render/window.hpp"

#include <fmt/format.h>
#include <glad/glad.h>
// GLAD must come first.
#include <GLFW/glfw3.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>
#include <utility>

namespace warpscope::render {
namespace {

std::atomic<bool> has_news = false;

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gave no reason";
}

GLFWwindow* create_window(glm::ivec2 size, bool visible) {
  // Some X servers have no GLX, and some drivers no EGL.
  for (const int api : {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API}) {
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    // A desktop finds the window's icon by these names.
    for (const int hint : {GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME, GLFW_WAYLAND_APP_ID})
      glfwWindowHintString(hint, "warpscope");
    if (GLFWwindow* window = glfwCreateWindow(size.x, size.y, "Warpscope", nullptr, nullptr)) return window;
  }
  throw NoWindow(fmt::format("the display has no OpenGL 3.3 driver ({})", last_glfw_error()));
}

// Creates a framebuffer of one pixel. It is never deleted, since it is freed with the OpenGL context.
GLuint create_test_framebuffer() {
  GLuint pixel = 0;
  glGenRenderbuffers(1, &pixel);
  glBindRenderbuffer(GL_RENDERBUFFER, pixel);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixel);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  return framebuffer;
}

}  // namespace

Window::Library::Library() {
  // Trying Wayland where there is none makes its library print an error. The variable may be left from an old session.
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_WAYLAND);
  if (std::getenv("WAYLAND_DISPLAY") != nullptr && glfwInit() == GLFW_TRUE) return;
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() != GLFW_TRUE) throw NoWindow(fmt::format("there is no display ({})", last_glfw_error()));
}

Window::Library::~Library() { glfwTerminate(); }

void Window::Destroyer::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

Window::Window(const Options& options) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  glm::ivec2 screen = mode != nullptr ? glm::ivec2(mode->width, mode->height) : glm::ivec2(1280, 720);
  // The layout is made for 1280×720 at the display's scale. Wayland counts a mode in pixels, but a window in scaled
  // units.
  float scale = 1;
  if (monitor != nullptr) glfwGetMonitorContentScale(monitor, &scale, nullptr);
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
    // Wayland neither tells where the desktop's panels are, nor shrinks a window to fit beside them.
    constexpr glm::vec2 frame_and_panel{16, 72};
    screen = glm::vec2(screen) / std::exchange(scale, 1.0F) - frame_and_panel;
  }
  const auto side = [scale](int of_screen, float least) {
    return std::max(of_screen * 5 / 6, std::min(of_screen, static_cast<int>(least * std::max(scale, 1.0F))));
  };
  const glm::ivec2 roomy{side(screen.x, 1280), side(screen.y, 720)};
  window_.reset(create_window(options.size.value_or(roomy), options.visible));

  glfwMakeContextCurrent(handle());
  if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0) {
    throw NoWindow("the display's OpenGL driver did not load");
  }
  test_framebuffer_ = create_test_framebuffer();
  glfwSwapInterval(1);
  glfwSetWindowSizeLimits(handle(), 800, 500, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(handle(), this);
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
    has_news = true;
  });
  glfwSetWindowRefreshCallback(handle(), [](GLFWwindow* /*window*/) { has_news = true; });
  glfwSetFramebufferSizeCallback(handle(),
                                 [](GLFWwindow* /*window*/, int /*width*/, int /*height*/) { has_news = true; });
  glfwSetWindowContentScaleCallback(handle(),
                                    [](GLFWwindow* /*window*/, float /*x*/, float /*y*/) { has_news = true; });
  glfwSetWindowIconifyCallback(handle(), [](GLFWwindow* /*window*/, int /*minimised*/) { has_news = true; });

  // Slightly short of the screen's period, so that a real screen's swap sets the pace.
  const int refresh_rate = std::max(mode != nullptr ? mode->refreshRate : 0, 60);
  frame_period_ = std::chrono::microseconds(990'000 / refresh_rate);
}

std::string Window::renderer() const {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

float Window::interface_scale() const {
  // Wayland scales window coordinates itself.
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return 1;
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return std::max(scale, 1.0F);
}

bool Window::minimised() const { return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE; }

void Window::show() { glfwShowWindow(handle()); }

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

bool Window::closing() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }
void Window::close() { glfwSetWindowShouldClose(handle(), GLFW_TRUE); }

void Window::stay_open() {
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  if (minimised()) glfwRestoreWindow(handle());
}

void Window::toggle_full_screen() {
  if (glfwGetWindowMonitor(handle()) != nullptr) {
    glfwSetWindowMonitor(handle(), nullptr, windowed_corner_.x, windowed_corner_.y, windowed_size_.x, windowed_size_.y,
                         GLFW_DONT_CARE);
    return;
  }
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return;
  glfwGetWindowPos(handle(), &windowed_corner_.x, &windowed_corner_.y);
  glfwGetWindowSize(handle(), &windowed_size_.x, &windowed_size_.y);
  glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

std::vector<std::string> Window::take_dropped_files() { return std::exchange(dropped_, {}); }

void Window::pace() {
  std::this_thread::sleep_until(next_frame_);
  next_frame_ = std::max(next_frame_ + frame_period_, SteadyClock::now());
}

void Window::poll_events() { glfwPollEvents(); }
void Window::wait_for_event() { glfwWaitEvents(); }
void Window::wait_for_event(double most_seconds) { glfwWaitEventsTimeout(most_seconds); }
bool Window::take_news() const { return has_news.exchange(false) || closing(); }

void Window::wake() {
  has_news = true;
  glfwPostEmptyEvent();
}

void Window::clear(Pixel colour) {
  const auto channel = [colour](int shift) { return static_cast<float>(colour >> shift & 0xff) / 255; };
  glClearColor(channel(0), channel(8), channel(16), 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Window::clear_within(glm::ivec2 corner, glm::ivec2 size, Pixel colour) {
  glScissor(corner.x, corner.y, size.x, size.y);
  clear(colour);
}

// Detects a lost context by clearing a test pixel and reading it back, since not every driver reports the loss. The
// pixel is off screen, because the window's own pixels are undefined where another window covers them.
void Window::require_live_context() {
  // Channels of 0 and 255 are read back exactly. The colour alternates, so that a stale pixel cannot pass the test.
  constexpr Pixel red = 0xff0000ff;
  constexpr Pixel green = 0xff00ff00;
  test_colour_ = test_colour_ == red ? green : red;
  glBindFramebuffer(GL_FRAMEBUFFER, test_framebuffer_);
  glClearColor(test_colour_ == red ? 1 : 0, test_colour_ == green ? 1 : 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  Pixel found = 0;
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &found);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  next_test_ = SteadyClock::now() + std::chrono::milliseconds(500);
  if (found != test_colour_)
    throw DisplayLost("the graphics driver has stopped drawing; start again, with --display-path cpu if it recurs");
}

Image Window::read_frame() {
  require_live_context();
  glm::ivec2 size;
  glfwGetFramebufferSize(handle(), &size.x, &size.y);
  Image image(size.x, size.y);
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  // OpenGL's rows start at the bottom, and blending leaves the alpha uneven.
  const auto row = [&](std::ptrdiff_t y) { return image.pixels.begin() + y * size.x; };
  for (int y = 0; y < size.y / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size.y - 1 - y));
  for (Pixel& pixel : image.pixels) pixel |= to_pixel({});
  return image;
}

void Window::present() {
  if (SteadyClock::now() >= next_test_) require_live_context();
  glfwSwapBuffers(handle());
}

void Window::finish() { glFinish(); }

}  // namespace warpscope::render
