#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace warpscope {

// A file that is written whole or not at all: the bytes go to a temporary beside it, which commit() renames.
// A link is followed and kept. `-` is standard output. Failures throw MachineError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::filesystem::path path_;
  std::filesystem::path target_;     // `path_` with links followed
  std::filesystem::path temporary_;  // empty for an open stream, a pipe or a device, which is written directly
  std::unique_ptr<std::FILE, Closer> file_;
};

// Throws the error that writing `path` would throw. Call it before a long run, so that a mistyped path is found at the
// start and not at the end.
void require_writable(const std::filesystem::path& path);

}  // namespace warpscope
