#pragma once

#include <imgui.h>

#include <type_traits>

namespace warpscope::ui {

// ImGui's slider, for an int, a std::int64_t, a float or a double, with two differences. Its handle runs under the
// value and never covers it. And a value that is typed acts only on Enter, so that "150" does not act as 1 and then 15.
// Returns whether `value` has changed. Call explain() after it.
template <class T>
bool slider(const char* id, T& value, std::type_identity_t<T> least, std::type_identity_t<T> most, const char* format,
            ImGuiSliderFlags flags = ImGuiSliderFlags_None);

}  // namespace warpscope::ui
