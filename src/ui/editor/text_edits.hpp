#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the code editor works out from its text.
namespace warpscope::ui {

// The indent for the line that starts at the end of `before`: that of the line above, and more after an opening brace.
std::string indent_after(std::string_view before);

// How many blanks to take from before a closing brace that ends `before`, so that it stands under the line that opened
// its block. 0 unless it is the first thing on its line.
std::size_t excess_indent(std::string_view before);

// Where `wanted` starts in the text, each time, in either case.
std::vector<std::size_t> find_all(std::string_view text, std::string_view wanted);

}  // namespace warpscope::ui
