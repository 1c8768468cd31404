#include "gpu/compiler.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <list>
#include <memory>
#include <vector>

#include "core/error.hpp"
#include "gpu/text_compiler.hpp"

namespace warpscope::gpu {
namespace {

void check_nvrtc(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) throw MachineError(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(result)));
}

struct ProgramDestroyer {
  void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};
using Program = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramDestroyer>;

// The program and its headers get absolute names. In its line information NVRTC would put the working folder in front
// of a relative name, and it cannot assemble the result if that folder's path has a quotation mark.
Program create_program(const KernelText& source) {
  std::list<std::string> placed;
  std::vector<const char*> names;
  std::vector<const char*> contents;
  for (const auto& [name, text] : source.headers) {
    names.push_back(name.c_str());
    contents.push_back(placed.emplace_back(fmt::format("#line 1 \"/{}\"\n{}", name, text)).c_str());
  }
  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtcCreateProgram(&program, source.text.c_str(), ("/" + source.file).c_str(),
                                 static_cast<int>(names.size()), contents.data(), names.data()));
  return Program(program);
}

std::string fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, std::size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*)) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size));
  std::string bytes(size, '\0');
  check_nvrtc(get(program, bytes.data()));
  return bytes;
}

// The latest architecture that NVRTC knows and that the card can run the PTX of.
int known_architecture(int compute_capability) {
  int count = 0;
  check_nvrtc(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check_nvrtc(nvrtcGetSupportedArchs(known.data()));
  const auto later = std::ranges::upper_bound(known, compute_capability);
  return later == known.begin() ? compute_capability : *(later - 1);
}

}  // namespace

Cubin compile(const KernelSource& source, int compute_capability) {
  constexpr std::string_view include_root = "src/";
  KernelText text{.file = "kernel.cu",
                  .text = fmt::format("#include \"{}\"\n", source.file.substr(include_root.size())),
                  .kernel = source.instance};
  for (const EmbeddedFile& header : source.files) {
    if (header.name.starts_with(include_root))
      text.headers.emplace(header.name.substr(include_root.size()), header.bytes);
  }
  Compiled compiled = compile_text(text, compute_capability);
  if (compiled.cubin.code.empty())
    throw MachineError(fmt::format("NVRTC cannot compile {}: {}", source.instance, compiled.log));
  compiled.cubin.ptx = std::move(compiled.ptx);
  return std::move(compiled.cubin);
}

Compiled compile_text(const KernelText& source, int compute_capability) {
  const Program program = create_program(source);
  nvrtcProgram created = program.get();
  if (!source.kernel.empty()) check_nvrtc(nvrtcAddNameExpression(created, source.kernel.c_str()));

  // For a card that NVRTC does not know, the code is PTX, which the driver compiles as it loads it.
  const int known = known_architecture(compute_capability);
  const bool as_ptx = known != compute_capability;
  const std::string architecture = fmt::format("--gpu-architecture={}_{}", as_ptx ? "compute" : "sm", known);
  std::vector options{architecture.c_str(), "--std=c++20", "--generate-line-info",
                      "--device-as-default-execution-space"};
  for (const std::string& option : source.options) options.push_back(option.c_str());
  const nvrtcResult status = nvrtcCompileProgram(created, static_cast<int>(options.size()), options.data());
  if (status != NVRTC_ERROR_COMPILATION) check_nvrtc(status);
  Compiled result{.log = fetch(created, nvrtcGetProgramLogSize, nvrtcGetProgramLog)};
  result.log.pop_back();  // NVRTC counts the terminating zero byte
  if (status != NVRTC_SUCCESS) return result;

  const char* symbol = "";
  if (!source.kernel.empty()) check_nvrtc(nvrtcGetLoweredName(created, source.kernel.c_str(), &symbol));
  result.ptx = fetch(created, nvrtcGetPTXSize, nvrtcGetPTX);
  result.cubin = {as_ptx ? result.ptx : fetch(created, nvrtcGetCUBINSize, nvrtcGetCUBIN), symbol};
  result.ptx.pop_back();
  return result;
}

}  // namespace warpscope::gpu
