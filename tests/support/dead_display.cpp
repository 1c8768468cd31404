#include "support/dead_display.hpp"

#include <glad/glad.h>
// GLAD must come first.
#include <GLFW/glfw3.h>

namespace warpscope::test {
namespace {

int frames_to_live = 0;

}  // namespace

void kill_display_after(int frames) { frames_to_live = frames; }

// NOLINTBEGIN(misc-use-internal-linkage)
decltype(glfwSwapBuffers) real_swap asm("__real_glfwSwapBuffers");
decltype(glfwSwapBuffers) wrap_swap asm("__wrap_glfwSwapBuffers");
// NOLINTEND(misc-use-internal-linkage)

void wrap_swap(GLFWwindow* window) {
  real_swap(window);
  if (--frames_to_live != 0) return;
  glad_glClear = [](auto...) {};
  glad_glReadPixels = [](auto...) {};
}

}  // namespace warpscope::test
