#pragma once

#include <filesystem>
#include <string>

#include "core/text.hpp"

namespace warpscope {

// The path's extension in lower case, with its dot: ".png".
inline std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

// Whether `a` sorts before `b`, when numbers in names count as numbers and letter case is ignored: frame2 comes before
// Frame10.
bool in_natural_order(std::string_view a, std::string_view b);

// The first of STEM.ext, STEM-2.ext, STEM-3.ext and so on that names no file.
std::filesystem::path unused_name(const std::filesystem::path& stem, std::string_view extension);

}  // namespace warpscope
