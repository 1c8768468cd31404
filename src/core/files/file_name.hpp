#pragma once

#include <filesystem>
#include <string>

#include "core/text.hpp"

namespace warpscope {

// With its dot, in lower case.
inline std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

// Numbers in names count as numbers, and case does not matter: frame2 comes before Frame10.
bool in_natural_order(std::string_view a, std::string_view b);

}  // namespace warpscope
