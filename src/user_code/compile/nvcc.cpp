#include "user_code/compile/nvcc.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "core/error.hpp"
#include "ptx/module.hpp"
#include "user_code/compile/glue.hpp"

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

constexpr const char* wrap_launches =
    "-Xlinker=--wrap=__cudaLaunchKernel,--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC";

gpu::Compiled compile_in(BuildFolder& folder, const gpu::KernelText& source, const std::filesystem::path& beside,
                         std::vector<std::string> arguments, const std::stop_token& stop) {
  // nvcc splits a path at commas and hands it to a shell, so the user's folder is reached through a link.
  if (!beside.empty()) {
    std::filesystem::create_directory_symlink(beside, folder / "beside");
    arguments.push_back("--include-path=" + folder / "beside");
  }
  arguments.insert(arguments.end(), {"--include-path=.", "--std=c++20", "--extended-lambda", "--expt-relaxed-constexpr",
                                     "--generate-line-info", "--keep", "--keep-dir", folder.path(), "-o",
                                     folder / "output", folder.add(source.file, source.text)});
  const ToolResult nvcc = run_nvcc(folder, arguments, stop);
  if (!nvcc.succeeded()) return {.log = nvcc.log};
  return {.cubin = {contents_of(folder / "output")},
          .log = nvcc.log,
          .ptx = contents_of((folder.path() / source.file).replace_extension(".ptx"))};
}

// The mangled name of the kernel that the source calls `kernel`, or an empty string if the PTX has none.
std::string symbol_of_kernel(std::string_view ptx, const std::string& kernel) {
  constexpr std::string_view directive = ".entry ";
  for (std::size_t at = 0; (at = ptx.find(directive, at)) != std::string_view::npos;) {
    at += directive.size();
    std::string symbol(ptx.substr(at, ptx.find('(', at) - at));
    if (("::" + ptx::readable_name(symbol)).ends_with("::" + kernel)) return symbol;
  }
  return {};
}

}  // namespace

ToolResult run_nvcc(BuildFolder& folder, const std::vector<std::string>& arguments, const std::stop_token& stop) {
  std::vector<std::string> command = nvcc_command();
  command.insert(command.end(), arguments.begin(), arguments.end());
  ToolResult result = folder.run(command, stop);
  if (result.could_not_start()) throw MachineError("this code needs nvcc, and there is none; " + how_to_install_nvcc());
  return result;
}

// The override lets the packages install on a machine whose driver is older, where the simulator still works.
std::string how_to_install_nvcc() {
  return fmt::format(
      "{}install it with: CONDA_OVERRIDE_CUDA=13.0 micromamba create -y -p ~/{} -c conda-forge cuda-version=13.0 "
      "cuda-nvcc cuda-cudart-dev cuda-profiler-api libcurand-dev gxx_linux-64=14",
      std::getenv("CUDACXX") != nullptr ? "mend CUDACXX, or unset it and " : "", installed_toolkit);
}

std::string cudart_in_log(std::string_view log) {
  constexpr std::string_view start = "#$ INCLUDES=\"-I";
  constexpr const char* name = "libcudart.so.13";
  if (const std::size_t at = log.find(start); at != std::string_view::npos) {
    log.remove_prefix(at + start.size());
    const std::filesystem::path toolkit = std::filesystem::path(log.substr(0, log.find('"'))).parent_path();
    for (const char* folder : {"lib", "lib64"}) {
      if (std::error_code unreadable; std::filesystem::exists(toolkit / folder / name, unreadable))
        return toolkit / folder / name;
    }
  }
  return name;  // a distribution's toolkit has it on the library path
}

std::string find_cudart(const std::stop_token& stop) {
  BuildFolder folder;
  return cudart_in_log(run_nvcc(folder, {"--dryrun", "-E", "-x", "c++", "/dev/null"}, stop).log);
}

std::filesystem::path find_simulated_runtime() {
  const std::string name = "libwarpscope_runtime.so";
  const std::filesystem::path own_folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& candidate : {own_folder / name, own_folder / "../lib/warpscope" / name}) {
    if (std::error_code unreadable; std::filesystem::exists(candidate, unreadable)) return candidate;
  }
  throw MachineError(name + " is neither beside this program nor in ../lib/warpscope; install Warpscope again");
}

gpu::Compiled build_cubin(const gpu::KernelText& source, const std::filesystem::path& beside, int compute_capability,
                          const std::stop_token& stop) {
  BuildFolder folder;
  gpu::Compiled compiled = compile_in(folder, source, beside,
                                      {fmt::format("--gpu-architecture=sm_{}", compute_capability), "--cubin"}, stop);
  if (compiled.cubin.code.empty() || source.kernel.empty()) return compiled;
  compiled.cubin.symbol = symbol_of_kernel(compiled.ptx, source.kernel);
  if (!compiled.cubin.symbol.empty()) return compiled;
  return {.log = fmt::format("{}(1): error: it is not a __global__ function\n", signature_part)};
}

gpu::Compiled build_library(const gpu::KernelText& source, const std::filesystem::path& beside, int compute_capability,
                            const std::stop_token& stop) {
  BuildFolder folder;
  return compile_in(folder, source, beside,
                    {fmt::format("--gpu-architecture=compute_{}", compute_capability),
                     fmt::format("--gpu-code=sm_{}", compute_capability), "--optimize=2", "--shared",
                     "-Xcompiler=-fPIC", wrap_launches},
                    stop);
}

gpu::Compiled build_simulated_library(const gpu::KernelText& source, const std::filesystem::path& beside,
                                      const std::stop_token& stop) {
  BuildFolder folder;
  // The simulator needs no machine code. But only the assembler finds some errors, such as too much shared memory.
  return compile_in(folder, source, beside,
                    {fmt::format("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]", oldest_capability),
                     "-Xptxas=-O0", "--no-compress", "--cudart=none", "--no-device-link", "-DWARPSCOPE_SIMULATED",
                     "--shared", "-Xcompiler=-fPIC", wrap_launches},
                    stop);
}

}  // namespace warpscope::user_code
