#include "user_code/compile/nvcc.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "core/error.hpp"

namespace warpscope::user_code {
namespace {

// Under the user's home.
constexpr const char* installed_toolkit = ".local/share/warpscope/cuda";

std::vector<std::string> nvcc_command() {
  if (const char* named = std::getenv("CUDACXX")) {
    const char* host = std::getenv("CUDAHOSTCXX");
    return host != nullptr ? std::vector<std::string>{named, "-ccbin", host} : std::vector<std::string>{named};
  }
  std::error_code unreadable;
  if (std::filesystem::exists(WARPSCOPE_NVCC, unreadable)) return {WARPSCOPE_NVCC, "-ccbin", WARPSCOPE_NVCC_HOST};
  if (const char* home = std::getenv("HOME")) {
    const std::filesystem::path programs = std::filesystem::path(home) / installed_toolkit / "bin";
    if (std::filesystem::exists(programs / "nvcc", unreadable))
      return {programs / "nvcc", "-ccbin", programs / "x86_64-conda-linux-gnu-c++"};
  }
  return {"nvcc"};
}

}  // namespace

ToolResult run_nvcc(BuildFolder& folder, const std::vector<std::string>& arguments, const std::stop_token& stop) {
  std::vector<std::string> command = nvcc_command();
  command.insert(command.end(), arguments.begin(), arguments.end());
  ToolResult result = folder.run(command, stop);
  if (result.could_not_start()) throw MachineError("host code needs nvcc, and there is none; " + how_to_install_nvcc());
  return result;
}

// The override lets the packages install on a machine whose driver is older, where the simulator still works.
std::string how_to_install_nvcc() {
  return fmt::format(
      "{}install it with: CONDA_OVERRIDE_CUDA=13.0 micromamba create -y -p ~/{} -c conda-forge cuda-version=13.0 "
      "cuda-nvcc cuda-cudart-dev cuda-profiler-api libcurand-dev gxx_linux-64=14",
      std::getenv("CUDACXX") != nullptr ? "mend CUDACXX, or unset it and " : "", installed_toolkit);
}

gpu::Compiled build_library(const gpu::KernelText& source, int compute_capability, const std::stop_token& stop) {
  BuildFolder folder;
  std::vector<std::string> arguments = source.options;
  arguments.insert(arguments.end(),
                   {fmt::format("--gpu-architecture=compute_{}", compute_capability),
                    fmt::format("--gpu-code=sm_{}", compute_capability), "--std=c++20", "--optimize=2",
                    "--extended-lambda", "--expt-relaxed-constexpr", "--shared", "-Xcompiler=-fPIC",
                    "-Xlinker=--wrap=__cudaLaunchKernel,--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC", "-o",
                    folder / "kernel.so", folder.add(source.file, source.text)});
  const ToolResult nvcc = run_nvcc(folder, arguments, stop);
  return {{nvcc.succeeded() ? contents_of(folder / "kernel.so") : ""}, nvcc.log};
}

}  // namespace warpscope::user_code
