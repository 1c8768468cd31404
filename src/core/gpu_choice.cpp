#include "core/gpu_choice.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <sstream>

#include "core/error.hpp"

namespace warpscope {
namespace {

constexpr const char* visible_devices = "CUDA_VISIBLE_DEVICES";

// NVML comes with the driver. Unlike CUDA, it can list the GPUs without fixing which are visible.
std::vector<std::string> uuids_from_nvml() {
  void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  const auto succeeds = [library]<class... Arguments>(const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
    return function != nullptr && function(arguments...) == 0;
  };
  std::vector<std::string> uuids;
  if (library == nullptr || !succeeds("nvmlInit_v2")) return uuids;
  unsigned count = 0;
  succeeds("nvmlDeviceGetCount_v2", &count);
  for (unsigned index = 0; index < count; ++index) {
    void* device = nullptr;
    std::array<char, 96> uuid{};
    if (succeeds("nvmlDeviceGetHandleByIndex_v2", index, &device) &&
        succeeds("nvmlDeviceGetUUID", device, uuid.data(), unsigned{uuid.size()}))
      uuids.emplace_back(uuid.data());
  }
  succeeds("nvmlShutdown");
  return uuids;
}

}  // namespace

std::vector<std::string> usable_gpus() {
  const char* const listed = std::getenv(visible_devices);
  if (listed == nullptr) return uuids_from_nvml();
  // As in CUDA, an entry that can be no GPU ends the list.
  std::vector<std::string> gpus;
  std::istringstream entries(listed);
  for (std::string entry; std::getline(entries, entry, ',') && !entry.empty() && !entry.starts_with('-');)
    gpus.push_back(entry);
  return gpus;
}

void use_only_gpu(const std::string& gpu) { setenv(visible_devices, gpu.c_str(), 1); }

void choose_gpu(int number) {
  const std::vector<std::string> gpus = usable_gpus();
  if (gpus.empty()) throw MachineError(fmt::format("--gpu {}: no NVIDIA GPU was found; leave it out", number));
  if (number >= std::ssize(gpus)) {
    throw MachineError(fmt::format("--gpu {}: there is no such GPU; give {}", number,
                                   gpus.size() == 1 ? "0, the only one" : fmt::format("0 to {}", gpus.size() - 1)));
  }
  use_only_gpu(gpus[number]);
}

}  // namespace warpscope
