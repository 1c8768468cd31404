#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpscope::user_code {

// Puts spaces in place of all but the newlines.
void blank(std::span<char> text);

// C++ text with its comments, strings and character literals blanked, so that all the rest keeps its place.
std::string without_comments_or_literals(std::string_view text);

}  // namespace warpscope::user_code
