#include "core/embedded.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace warpscope {

const EmbeddedFile* find_embedded(std::string_view name) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
  return found == files.end() ? nullptr : &*found;
}

std::string_view embedded(std::string_view name) {
  const EmbeddedFile* file = find_embedded(name);
  if (file == nullptr) throw std::logic_error("this build lacks " + std::string(name));
  return file->bytes;
}

}  // namespace warpscope
