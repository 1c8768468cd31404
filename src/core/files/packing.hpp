#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace warpscope {

// Encodes bytes as text: they are compressed with zlib, and the result is written in Base64.
std::string pack(std::span<const std::byte> bytes);

// The reverse of pack(). Returns false unless the text decodes to exactly bytes.size() bytes.
[[nodiscard]] bool unpack(std::string_view text, std::span<std::byte> bytes);

}  // namespace warpscope
