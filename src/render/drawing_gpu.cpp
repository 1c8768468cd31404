#include "render/drawing_gpu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glad/glad.h>
// GLAD must come first.
#include <GLFW/glfw3.h>

#include <array>
#include <span>

namespace warpscope::render {

std::string drawing_gpu() {
  constexpr GLenum device_uuid = 0x9597;  // GL_DEVICE_UUID_EXT
  if (glfwExtensionSupported("GL_EXT_memory_object") != GLFW_TRUE) return {};
  std::array<GLubyte, 16> uuid{};
  reinterpret_cast<void (*)(GLenum, GLuint, GLubyte*)>(glfwGetProcAddress("glGetUnsignedBytei_vEXT"))(device_uuid, 0,
                                                                                                      uuid.data());
  const auto part = [&](std::size_t first, std::size_t count) {
    return fmt::join(std::span(uuid).subspan(first, count), "");
  };
  return fmt::format("GPU-{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 2), part(6, 2), part(8, 2),
                     part(10, 6));
}

}  // namespace warpscope::render
