#pragma once

#include <filesystem>
#include <string>

#include "core/text.hpp"

namespace warpscope {

// With its dot, in lower case.
inline std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

}  // namespace warpscope
