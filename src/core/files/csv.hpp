#pragma once

#include <string>
#include <string_view>

namespace warpscope {

// Text as one cell. It is quoted if it must be, and an apostrophe goes before what a spreadsheet would run.
std::string csv_text(std::string_view text);

// Takes that apostrophe off a cell that has been read.
std::string_view without_apostrophe(std::string_view cell);

}  // namespace warpscope
