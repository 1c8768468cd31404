#include "gpu/kernel_facts.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "core/integers.hpp"
#include "gpu/check.hpp"

namespace warpscope::gpu {
namespace {

// The last identifier in `text` that is outside all brackets.
std::string last_name(std::string_view text) {
  std::string name;
  int depth = 0;
  bool ended = false;
  for (const char character : text) {
    if (std::string_view("<({[").find(character) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view(">)}]").find(character) != std::string_view::npos) {
      --depth;
    } else if (depth == 0 && (character == ':' || character == ' ')) {
      ended = true;
    } else if (depth == 0) {
      if (ended) name.clear();
      ended = false;
      name += character;
    }
  }
  return name;
}

std::string name_of(const void* kernel) {
  const char* mangled = nullptr;
  check(cudaFuncGetName(&mangled, kernel), "asking for a kernel's name");
  return name_of_symbol(mangled);
}

int device_attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, 0), "asking for the GPU's limits");
  return value;
}

// Names what limits occupancy: the resource that one more resident block would overdraw the most.
std::string scarcest(const KernelFacts& facts, std::int64_t warps) {
  constexpr std::int64_t register_granule = 256;  // a warp's registers are allocated in multiples of this
  const double more = facts.resident_blocks + 1;
  const double registers = more *
                           static_cast<double>(warps * round_up(std::int64_t{32} * facts.registers, register_granule)) /
                           device_attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
  const double shared =
      more * static_cast<double>(facts.shared_bytes + device_attribute(cudaDevAttrReservedSharedMemoryPerBlock)) /
      device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  if (more > device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor) ||
      more * static_cast<double>(32 * warps) > device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor)) {
    return "block size";
  }
  return registers >= shared ? "registers" : "shared memory";
}

}  // namespace

std::string short_name(std::string_view demangled) {
  std::string name = last_name(demangled);
  const std::size_t arguments = demangled.find(name + '<');
  const std::size_t lambda = demangled.find("::{lambda");
  if (arguments == std::string_view::npos || lambda == std::string_view::npos || lambda < arguments) return name;
  const std::size_t start = arguments + name.size() + 1;
  return name + " in " + last_name(demangled.substr(start, lambda - start));
}

std::string name_of_symbol(const char* mangled) {
  const std::unique_ptr<char, decltype(&std::free)> plain(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                          &std::free);
  return plain ? short_name(plain.get()) : mangled;
}

std::int64_t static_shared_bytes(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "asking for a kernel's attributes");
  return static_cast<std::int64_t>(attributes.sharedSizeBytes);
}

KernelFacts facts_of(const void* kernel, const LaunchShape& shape) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "asking for a kernel's attributes");
  KernelFacts facts{.name = name_of(kernel),
                    .registers = attributes.numRegs,
                    .local_bytes = static_cast<std::int64_t>(attributes.localSizeBytes),
                    .shared_bytes = static_cast<std::int64_t>(attributes.sharedSizeBytes) + shape.shared_bytes,
                    .threads = shape.threads(),
                    .blocks = shape.blocks(),
                    .kernel = kernel};
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&facts.resident_blocks, kernel, static_cast<int>(facts.threads),
                                                      shape.shared_bytes),
        "asking for a kernel's occupancy");
  const std::int64_t warps = divide_up(facts.threads, 32);
  facts.occupancy = static_cast<double>(32 * warps * facts.resident_blocks) /
                    device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  if (facts.occupancy < 1) facts.occupancy_limit = scarcest(facts, warps);
  return facts;
}

}  // namespace warpscope::gpu
