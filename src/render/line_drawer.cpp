#include "render/line_drawer.hpp"

#include <glad/glad.h>

#include <array>
#include <string>

#include "core/error.hpp"

namespace warpscope::render {
namespace {

GLuint link_program() {
  const GLuint program = glCreateProgram();
  for (const auto& [kind, name] : {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, "shaders/line.vert"},
                                   {GL_FRAGMENT_SHADER, "shaders/line.frag"}}) {
    const GLuint shader = glCreateShader(kind);
    const char* source = &embedded_shaders().at(name).front();
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 512> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  glDeleteProgram(program);
  throw MachineError(std::string("OpenGL cannot build the line shaders: ") + log.data());
}

void point_attribute(GLuint index, GLint parts, GLenum type, std::size_t offset) {
  glEnableVertexAttribArray(index);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
  glVertexAttribPointer(index, parts, type, GL_TRUE, sizeof(Line), reinterpret_cast<const void*>(offset));
  glVertexAttribDivisor(index, 1);
}

}  // namespace

LineDrawer::LineDrawer() : program_(link_program()) {
  glGenVertexArrays(1, &vertex_array_);
  glGenFramebuffers(1, &framebuffer_);
}

LineDrawer::~LineDrawer() {
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(program_);
}

void LineDrawer::draw(const Canvas& canvas, unsigned buffer, unsigned picture, unsigned depths) const {
  glBindVertexArray(vertex_array_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  for (const GLuint end : {0U, 1U}) {
    const std::size_t offset = canvas.lines_offset() + end * sizeof(Line::End);
    point_attribute(2 * end, 3, GL_FLOAT, offset);
    point_attribute(2 * end + 1, 4, GL_UNSIGNED_BYTE, offset + offsetof(Line::End, colour));
  }
  glUseProgram(program_);
  glUniform1f(glGetUniformLocation(program_, "reach"), Line::reach);
  glUniform1f(glGetUniformLocation(program_, "hidden_opacity"), Line::hidden_opacity);
  glBindTexture(GL_TEXTURE_2D, depths);

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, picture, 0);
  glViewport(0, 0, canvas.width, canvas.height);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, canvas.line_count);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glBindVertexArray(0);
}

}  // namespace warpscope::render
