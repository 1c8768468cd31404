// A user's host code, on the simulator's CUDA runtime: the library that `inspect` links programs with.

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include "core/error.hpp"
#include "gpu/check.hpp"
#include "user_code/compile/nvcc.hpp"
#include "user_code/worker/loaded_code.hpp"
#include "user_code/worker/simulated_code.hpp"
#include "user_code/worker/simulator_log.hpp"

namespace warpscope::user_code {
namespace {

// The library takes its settings as it is loaded. The user's library then finds CUDA's calls in it.
void* load_runtime(simulator::Settings settings) {
  // It takes the texts of errors from NVIDIA's, and would abort without that.
  if (dlopen(settings.cudart.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    send_message(simulator::Refusal{fmt::format("NVIDIA's runtime library ({})", dlerror())});
    throw Fault(Fault::Kind::crashed, "it cannot be loaded");
  }
  settings.memory_bytes = std::int64_t{4} << 30;
  setenv(simulator::settings_variable, simulator::encode(settings).c_str(), 1);
  void* const runtime = dlopen(find_simulated_runtime().c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (runtime == nullptr) throw MachineError(fmt::format("the simulator cannot be loaded: {}", dlerror()));
  return runtime;
}

class SimulatedHostCode final : public SimulatedCode {
 public:
  explicit SimulatedHostCode(const Binary& binary) : runtime_(load_runtime(binary.settings)) {
    try {
      code_ = load_host_code(binary, [this] { call("cudaDeviceSynchronize"); });
    } catch (const Fault& fault) {
      constexpr std::string_view marker = "undefined symbol: ";
      const std::string text = fault.what();
      if (const std::size_t at = text.find(std::string(marker) + "cu"); at != std::string::npos)
        send_message(simulator::Refusal{text.substr(at + marker.size())}, messages_.get());
      throw;
    }
  }

  Address allocate(std::int64_t bytes) override {
    void* memory = nullptr;
    call("cudaMalloc", &memory, static_cast<std::size_t>(bytes));
    return reinterpret_cast<Address>(memory);
  }

  void release(Address address) override { call("cudaFree", from_word<void*>(address)); }

  void put(Address address, std::span<const std::byte> bytes) override {
    copy(from_word<void*>(address), bytes.data(), bytes.size());
  }

  void get(Address address, std::span<std::byte> bytes) override {
    copy(bytes.data(), from_word<void*>(address), bytes.size());
  }

  Allocation allocation_at(Address address) override {
    Allocation found;
    call("warpscope_allocation_at", &found.start, &found.bytes, address);
    return found;
  }

  // The runtime has no limit for one launch, so the program ends this process when the time is up.
  void launch(std::vector<Words>& sequence, double /*seconds*/, const BeforeLaunch& before, Reply& reply) override {
    const gpu::LaunchWatch watch([&](const gpu::Operation& operation) {
      const char* symbol = nullptr;
      if (before && try_call("cudaFuncGetName", &symbol, operation.kernel) == cudaSuccess)
        before(symbol, operation.shape, operation.arguments);
      reply.shape = operation.shape;
      ++reply.launches;
    });
    for (Words& words : sequence) code_->launch(words);
  }

 private:
  // This program has NVIDIA's runtime linked in, so the simulator's calls are reached by name.
  template <class... Argument>
  cudaError_t try_call(const char* name, Argument... arguments) const {
    return reinterpret_cast<cudaError_t (*)(Argument...)>(dlsym(runtime_, name))(arguments...);
  }

  template <class... Argument>
  void call(const char* name, Argument... arguments) const {
    const cudaError_t status = try_call(name, arguments...);
    if (status != cudaSuccess)
      throw Fault(Fault::Kind::crashed, fmt::format("a CUDA call failed: {}", cudaGetErrorString(status)));
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    call("cudaMemcpy", to, from, bytes, cudaMemcpyDefault);
  }

  Descriptor messages_{dup(simulator::message_descriptor)};  // the runtime closes the original
  void* runtime_;
  std::unique_ptr<LoadedCode> code_;
};

}  // namespace

std::unique_ptr<SimulatedCode> load_simulated_host_code(const Binary& binary) {
  return std::make_unique<SimulatedHostCode>(binary);
}

}  // namespace warpscope::user_code
