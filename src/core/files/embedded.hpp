#pragma once

#include <span>
#include <string_view>

namespace warpscope {

struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;  // a zero byte follows them
};

// Files that are built into the program. Each layer or workload has its own: embed_files() in its CMakeLists.txt lists
// them, and defines the function that returns them.
class EmbeddedFiles {
 public:
  EmbeddedFiles() = default;
  explicit EmbeddedFiles(std::span<const EmbeddedFile> files) : files_(files) {}

  [[nodiscard]] auto begin() const { return files_.begin(); }
  [[nodiscard]] auto end() const { return files_.end(); }

  // Null if there is no such file.
  [[nodiscard]] const EmbeddedFile* find(std::string_view name) const;

  // The bytes of a file that must exist, because the program itself names it. Throws std::logic_error if it is missing.
  [[nodiscard]] std::string_view at(std::string_view name) const;

 private:
  std::span<const EmbeddedFile> files_;
};

}  // namespace warpscope
