#include "inspect/toolchain.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "user_code/compile/log.hpp"
#include "user_code/compile/nvcc.hpp"

namespace warpscope::inspect {
namespace {

namespace fs = std::filesystem;

// The text after the first `start`, up to the next `end`.
std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  const std::size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find(end));
}

fs::path first_existing(const std::vector<fs::path>& candidates, const std::string& complaint) {
  std::error_code unreadable;
  for (const fs::path& candidate : candidates) {
    if (fs::exists(candidate, unreadable)) return candidate;
  }
  throw MachineError(complaint);
}

// The host compiler's own binutils understand its debugging data, and the system's may be too old for that.
std::string find_binutil(std::string_view log, const std::string& name) {
  const std::string full_name = fmt::format("{}-{}", between(log, "\nTarget: ", "\n"), name);
  std::vector<fs::path> candidates;
  for (const std::string& each : {full_name, name}) {
    if (const fs::path compiler = between(log, "\nCOLLECT_GCC=", "\n"); compiler.has_parent_path())
      candidates.push_back(compiler.parent_path() / each);
    std::istringstream path{std::string(between(log, "#$ PATH=", "\n"))};
    for (std::string folder; std::getline(path, folder, ':');) candidates.push_back(fs::path(folder) / each);
  }
  return first_existing(candidates, fmt::format("the host compiler has no {}; install binutils", name));
}

std::vector<std::string> find_header_folders(std::string_view log) {
  std::vector<std::string> folders;
  for (const std::string_view line :
       user_code::lines_of(between(log, "<...> search starts here:\n", "End of search"))) {
    if (trim(line).starts_with('/')) folders.emplace_back(trim(line));
  }
  return folders;
}

std::string identity_of(std::string_view log) {
  std::string identity;
  // The lines that nvcc itself prints hold the whole PATH. The host compiler's hold the versions of both.
  for (const std::string_view line : user_code::lines_of(log)) {
    if (!line.starts_with("#$ ")) identity += line;
  }
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const char* flags = std::getenv(name)) identity += fmt::format("\n{}={}", name, flags);
  }
  return identity;
}

}  // namespace

Toolchain find_toolchain(const std::stop_token& stop) {
  user_code::BuildFolder folder;
  // On an empty file, nvcc and its host compiler say where they look for things.
  const user_code::ToolResult asked =
      user_code::run_nvcc(folder, {"--verbose", "-Xcompiler=-v", "-E", "-x", "c++", "/dev/null"}, stop);
  const std::string& log = asked.log;
  if (!asked.succeeded()) {
    const std::vector<std::string_view> lines = user_code::lines_of(trim(log));
    throw MachineError(fmt::format("nvcc does not work ({}); {}", lines.empty() ? "" : lines.back(),
                                   user_code::how_to_install_nvcc()));
  }
  // The calls that nvcc generates change between major versions, and our runtime has those of one.
  if (const std::string_view version = between(log, "-D__CUDACC_VER_MAJOR__=", " "); version != "13") {
    throw MachineError(fmt::format("inspect needs nvcc from CUDA 13, and this one is from CUDA {}; {}", version,
                                   user_code::how_to_install_nvcc()));
  }
  return {.identity = identity_of(log),
          .header_folders = find_header_folders(log),
          .cudart = user_code::cudart_in_log(log),
          .runtime = user_code::find_simulated_runtime(),
          .addr2line = find_binutil(log, "addr2line"),
          .nm = find_binutil(log, "nm"),
          .objcopy = find_binutil(log, "objcopy")};
}

}  // namespace warpscope::inspect
