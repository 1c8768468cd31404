#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/child.hpp"

namespace warpscope::user_code {

// How a compiler, or another tool, ended.
struct ToolResult {
  int status = 0;   // from waitpid()
  std::string log;  // its standard output and error

  [[nodiscard]] bool succeeded() const { return status == 0; }
  [[nodiscard]] bool could_not_start() const;
};

// A temporary folder for a compiler's files. It is removed when this object or this process ends in any way. Several
// threads may use it at once.
class BuildFolder {
 public:
  BuildFolder();
  BuildFolder(const BuildFolder&) = delete;
  BuildFolder& operator=(const BuildFolder&) = delete;
  ~BuildFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return (path_ / name).string(); }

  // Writes a file in the folder, and returns its path.
  std::string add(const std::string& name, std::string_view bytes);

  // Runs a tool in the user's working folder, with its temporary files in this one. Throws Cancelled.
  ToolResult run(const std::vector<std::string>& command, const std::stop_token& stop);

 private:
  std::filesystem::path path_;
  Descriptor held_;  // the cleaner starts work when this closes
  std::optional<Child> cleaner_;
  std::atomic<int> runs_ = 0;
};

// A file's bytes, or none if it cannot be read.
std::string contents_of(const std::filesystem::path& path);

}  // namespace warpscope::user_code
