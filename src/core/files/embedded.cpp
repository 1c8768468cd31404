#include "core/files/embedded.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace warpscope {

const EmbeddedFile* EmbeddedFiles::find(std::string_view name) const {
  const auto found = std::ranges::find(files_, name, &EmbeddedFile::name);
  return found == files_.end() ? nullptr : &*found;
}

std::string_view EmbeddedFiles::at(std::string_view name) const {
  const EmbeddedFile* file = find(name);
  if (file == nullptr) throw std::logic_error("this build lacks " + std::string(name));
  return file->bytes;
}

}  // namespace warpscope
