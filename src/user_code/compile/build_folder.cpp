#include "user_code/compile/build_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "user_code/compile/tethered_child.hpp"

namespace warpscope::user_code {

bool ToolResult::could_not_start() const {
  return WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127);
}

BuildFolder::BuildFolder() {
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path() / "warpscope-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throw MachineError("cannot make " + name + "; check TMPDIR");
  path_ = name;

  // If this process is killed, a shell removes the folder, once the tools have had a second to end.
  std::array<int, 2> ends{-1, -1};
  const Descriptor watched(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
  held_ = Descriptor(ends[1]);
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  cleaner_.emplace(std::vector<std::string>{"/bin/sh", "-c", R"(read -r _; sleep 1; rm -rf "$0")", name},
                   std::map<int, int>{
                       {STDIN_FILENO, watched.get()}, {STDOUT_FILENO, nowhere.get()}, {STDERR_FILENO, nowhere.get()}});
}

BuildFolder::~BuildFolder() {
  std::error_code already_gone;
  std::filesystem::remove_all(path_, already_gone);
}

std::string BuildFolder::add(const std::string& name, std::string_view bytes) {
  if (!(std::ofstream(path_ / name, std::ios::binary) << bytes).flush())
    throw MachineError("cannot write " + *this / name + "; check TMPDIR");
  return *this / name;
}

ToolResult BuildFolder::run(const std::vector<std::string>& command, const std::stop_token& stop) {
  constexpr double longest_seconds = 600;
  const std::string log_file = *this / fmt::format("log-{}", runs_++);
  const Descriptor log(open(log_file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  // We read the messages, so they must be in English.
  TetheredChild tool(command, {"TMPDIR=" + path_.string(), "LC_ALL=C"},
                     {{STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}});
  for (const Stopwatch stopwatch; !tool.status(); std::this_thread::sleep_for(std::chrono::milliseconds(4))) {
    if (stop.stop_requested()) throw Cancelled();
    if (stopwatch.seconds() > longest_seconds) return {tool.end(), "nvcc: error: it did not finish in ten minutes"};
  }
  return {tool.end(), contents_of(log_file)};
}

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

}  // namespace warpscope::user_code
