#pragma once

#include <string>
#include <string_view>

#include "workloads/life/model/clip.hpp"

namespace warpscope::life {

std::string to_rle(const Clip& clip, const Rule& rule);

// Reads the clipboard's text, in any format that a file may have. Throws BadInput.
Pattern read_clipboard(std::string_view text);

}  // namespace warpscope::life
