#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace warpscope {

// Bytes as text: a zlib stream, in Base64.
std::string pack(std::span<const std::byte> bytes);

// False unless the text unpacks to exactly that many bytes.
[[nodiscard]] bool unpack(std::string_view text, std::span<std::byte> bytes);

}  // namespace warpscope
