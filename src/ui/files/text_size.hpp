#pragma once

#include <array>

// The size of the window's text, in percent, which is kept between runs.
namespace warpscope::ui {

constexpr std::array text_sizes{100, 125, 150, 200};

int saved_text_size();
// Throws MachineError.
void save_text_size(int percent);

}  // namespace warpscope::ui
