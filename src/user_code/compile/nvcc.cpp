#include "user_code/compile/nvcc.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>

#include "core/child.hpp"
#include "core/error.hpp"
#include "core/files/output_file.hpp"
#include "core/stopwatch.hpp"

namespace warpscope::user_code {
namespace {

namespace fs = std::filesystem;

class BuildFolder {
 public:
  BuildFolder() {
    std::string name = (fs::temp_directory_path() / "warpscope-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw MachineError("cannot make " + name + "; check TMPDIR");
    path_ = name;
  }
  BuildFolder(const BuildFolder&) = delete;
  BuildFolder& operator=(const BuildFolder&) = delete;
  ~BuildFolder() {
    std::error_code already_gone;
    fs::remove_all(path_, already_gone);
  }

  [[nodiscard]] std::string operator/(const std::string& name) const { return (path_ / name).string(); }

 private:
  fs::path path_;
};

std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::string> nvcc_command() {
  if (const char* named = std::getenv("CUDACXX")) {
    const char* host = std::getenv("CUDAHOSTCXX");
    return host != nullptr ? std::vector<std::string>{named, "-ccbin", host} : std::vector<std::string>{named};
  }
  std::error_code unreadable;
  if (fs::exists(WARPSCOPE_NVCC, unreadable)) return {WARPSCOPE_NVCC, "-ccbin", WARPSCOPE_NVCC_HOST};
  return {"nvcc"};
}

// nvcc runs in its own process group, which Ctrl-C does not reach. So this script leaves a shell in that group, waiting
// for the pipe on descriptor 3 to close. The pipe closes however this process ends, and the shell then kills nvcc and
// removes the build folder.
constexpr const char* run_and_clear_up =
    R"({ trap '' TERM; read -r _ <&3; kill 0; sleep 1; rm -rf "$0"; } & exec "$@")";

bool shell_could_not_start_it(int status) {
  return WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127);
}

}  // namespace

gpu::Compiled build_library(const gpu::KernelText& source, int compute_capability, const std::stop_token& stop) {
  constexpr double longest_seconds = 600;
  const BuildFolder folder;
  OutputFile file(folder / source.file);
  file.write(source.text);
  file.commit();

  std::vector<std::string> command = nvcc_command();
  command.insert(command.begin(), {"/bin/sh", "-c", run_and_clear_up, folder / ""});
  command.insert(command.end(), source.options.begin(), source.options.end());
  command.insert(command.end(),
                 {fmt::format("--gpu-architecture=compute_{}", compute_capability),
                  fmt::format("--gpu-code=sm_{}", compute_capability), "--std=c++20", "--optimize=2",
                  "--extended-lambda", "--expt-relaxed-constexpr", "--shared", "-Xcompiler=-fPIC",
                  "-Xlinker=--wrap=__cudaLaunchKernel,--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC",
                  // Temporary files go in the build folder, since nvcc leaves them behind if it is killed.
                  "--keep", "--keep-dir", folder / "", "-o", folder / "kernel.so", folder / source.file});
  const Descriptor log(open((folder / "log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  std::array<int, 2> ends{-1, -1};
  const Descriptor watched(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
  const Descriptor held(ends[1]);
  Child nvcc(command, {{STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}, {3, watched.get()}});
  for (const Stopwatch stopwatch; !nvcc.status(); std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (stop.stop_requested()) throw Cancelled();
    if (stopwatch.seconds() > longest_seconds) return {.log = "nvcc: error: it did not finish in ten minutes"};
  }
  const int status = nvcc.end();
  if (shell_could_not_start_it(status))
    throw MachineError("host code needs nvcc, and there is none; put CUDA 13's on the PATH, or name it in CUDACXX");
  return {{status == 0 ? contents_of(folder / "kernel.so") : ""}, contents_of(folder / "log")};
}

}  // namespace warpscope::user_code
