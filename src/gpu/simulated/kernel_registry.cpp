#include "gpu/simulated/kernel_registry.hpp"

#include <zstd.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "gpu/simulated/errors.hpp"
#include "simulator/card/fat_binary.hpp"

namespace warpscope::gpu {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<const void*, KernelCode> kernels;
};

// It is filled before main, and used until the last destructor has run, so it is made on demand and never destroyed.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

std::string decompressed(std::string_view bytes) {
  std::string text(ZSTD_getFrameContentSize(bytes.data(), bytes.size()), '\0');
  if (ZSTD_isError(ZSTD_decompress(text.data(), text.size(), bytes.data(), bytes.size())) != 0)
    throw CannotSimulate("this build's PTX cannot be unpacked");
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

}  // namespace

std::string Binary::ptx_for(int compute_capability) const {
  if (fat_binary == nullptr) return ptx;
  const auto entries = simulator::runtime::ptx_entries(fat_binary);
  if (entries.empty())
    throw CannotSimulate("this build has no PTX; build again with no -real in CMAKE_CUDA_ARCHITECTURES");
  const auto& entry = *std::ranges::min_element(entries, {}, [&](const auto& each) {
    return std::pair(each.architecture > compute_capability, std::abs(each.architecture - compute_capability));
  });
  return entry.is_compressed ? decompressed(entry.bytes) : std::string(entry.bytes);
}

void register_kernel(const void* kernel, KernelCode code) {
  const std::scoped_lock lock(registry().mutex);
  registry().kernels[kernel] = std::move(code);
}

void forget_kernel(const void* kernel) {
  const std::scoped_lock lock(registry().mutex);
  registry().kernels.erase(kernel);
}

KernelCode code_of(const void* kernel) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().kernels.find(kernel);
  if (found == registry().kernels.end()) throw CannotSimulate("the kernel's PTX is not in this program");
  return found->second;
}

}  // namespace warpscope::gpu
