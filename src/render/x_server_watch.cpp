#include "render/x_server_watch.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "core/error.hpp"

namespace warpscope::render {
namespace {

std::function<void()> say_last_words;

// It serves as both of Xlib's handlers, and needs none of their arguments.
[[noreturn]] int handle_lost_server() {
  // A driver's thread may notice first. The main thread then has a moment to notice too, and is stuck if it does not.
  if (gettid() != getpid()) std::this_thread::sleep_for(std::chrono::seconds(2));
  static std::once_flag once;
  std::call_once(once, say_last_words);
  std::fflush(nullptr);
  std::_Exit(static_cast<int>(ExitStatus::machine));
}

// Returns the earlier handler.
void* set_handler(void* xlib, const char* setter, void* handler) {
  return reinterpret_cast<void* (*)(void*)>(dlsym(xlib, setter))(handler);
}

}  // namespace

// GLFW loads Xlib at run time, so that the commands work on a machine that has none.
XServerWatch::XServerWatch(std::function<void()> last_words) : xlib_(dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD)) {
  if (xlib_ == nullptr) return;
  say_last_words = std::move(last_words);
  earlier_io_handler_ = set_handler(xlib_, "XSetIOErrorHandler", reinterpret_cast<void*>(handle_lost_server));
  earlier_error_handler_ = set_handler(xlib_, "XSetErrorHandler", reinterpret_cast<void*>(handle_lost_server));
}

XServerWatch::~XServerWatch() {
  if (xlib_ == nullptr) return;
  set_handler(xlib_, "XSetIOErrorHandler", earlier_io_handler_);
  set_handler(xlib_, "XSetErrorHandler", earlier_error_handler_);
  dlclose(xlib_);
}

}  // namespace warpscope::render
