#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string_view>

namespace warpscope {

// Throws BadInput if the name's extension belongs to a well-known format other than those in `written`. A name that
// promises no format passes, such as `-`, /dev/stdout or result.dat, and should get the first of them.
//
//   require_format(path, {".csv"}, "a cross-section");    // o.npy: a cross-section is not saved as .npy; end the ...
void require_format(const std::filesystem::path& path, std::initializer_list<std::string_view> written,
                    std::string_view what);

// Throws BadInput if writing to `path` would overwrite one of the inputs.
void require_not_input(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);

}  // namespace warpscope
