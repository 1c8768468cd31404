#pragma once

namespace warpscope::test {

// With this as its first argument, the tests' program is Warpscope, and its display dies after some frames.
constexpr const char* dying_display_flag = "--with-dying-display";

// After that many more frames OpenGL takes every call, and clears and reads back nothing, as a lost context does. The
// linker routes the swap through dead_display.cpp.
void kill_display_after(int frames);

}  // namespace warpscope::test
