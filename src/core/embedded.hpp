#pragma once

#include <span>
#include <string_view>

namespace warpscope {

struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;  // a zero byte follows them
};

// The files that cmake/embed.cmake put into the binary.
std::span<const EmbeddedFile> embedded_files();

// Null if there is no such file.
const EmbeddedFile* find_embedded(std::string_view name);

// For a file that the program itself names, and that must be there.
std::string_view embedded(std::string_view name);

}  // namespace warpscope
