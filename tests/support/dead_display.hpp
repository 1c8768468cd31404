#pragma once

namespace warpscope::test {

// Given this as its first argument, the test program acts as Warpscope, with a display that dies after some frames.
constexpr const char* dying_display_flag = "--with-dying-display";

// After `frames` more frames, OpenGL still accepts every call but clears and reads back nothing, like a lost context.
// The linker routes glfwSwapBuffers() through dead_display.cpp, which counts the frames.
void kill_display_after(int frames);

}  // namespace warpscope::test
