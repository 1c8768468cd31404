#include "gpu/kernel_cache.hpp"

#include <algorithm>
#include <future>
#include <list>

#include "gpu/check.hpp"
#include "gpu/simulated/simulated_gpu.hpp"

namespace warpscope::gpu {

Kernel::Kernel(const Cubin& cubin) {
  if (SimulatedGpu::in_use() != nullptr) {
    kernel_ = reinterpret_cast<cudaKernel_t>(this);  // the simulator needs only a handle that no other kernel has
  } else {
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, cubin.code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading a kernel");
    library_.reset(library);
    check(cudaLibraryGetKernel(&kernel_, library, cubin.symbol.c_str()), "loading a kernel");
  }
  register_kernel(kernel_, {std::make_shared<const Binary>(nullptr, cubin.ptx), cubin.symbol});
}

Kernel::~Kernel() { forget_kernel(kernel_); }

void Kernel::Unloader::operator()(CUlib_st* library) const {
  check_release(cudaLibraryUnload(library), "unloading a kernel");
}

int Kernel::resident_blocks(int threads) const {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_, threads, 0), "asking for a kernel's occupancy");
  return blocks;
}

void Kernel::launch(std::int64_t blocks, int threads, void* argument, const Stream& stream) const {
  check(cudaLaunchKernel(kernel_, dim3(static_cast<unsigned>(blocks)), dim3(threads), &argument, 0, stream.get()),
        "launching a compiled kernel");
}

void Kernel::launch_early(std::int64_t blocks, int threads, void* argument, const Stream& stream) const {
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(blocks)), dim3(threads), 0, stream.get(), &early, 1};
  check(cudaLaunchKernelExC(&config, kernel_, &argument), "launching a compiled kernel");
}

struct KernelCache::Entries {
  struct Entry {
    std::string instance;
    std::shared_future<Cubin> cubin;
    std::shared_ptr<const Kernel> kernel;
  };
  std::list<Entry> newest_first;
};

KernelCache::KernelCache(int compute_capability)
    : compute_capability_(compute_capability), entries_(std::make_unique<Entries>()) {}

KernelCache::~KernelCache() = default;

std::shared_ptr<const Kernel> KernelCache::request(const KernelSource& source) {
  constexpr std::size_t capacity = 256;
  auto& entries = entries_->newest_first;
  if (const auto known = std::ranges::find(entries, source.instance, &Entries::Entry::instance);
      known != entries.end()) {
    entries.splice(entries.begin(), entries, known);
  } else {
    entries.push_front({source.instance, std::async(std::launch::async, compile, source, compute_capability_)});
    if (entries.size() > capacity) entries.pop_back();
  }

  Entries::Entry& entry = entries.front();
  if (!entry.kernel && entry.cubin.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    entry.kernel = std::make_shared<const Kernel>(entry.cubin.get());
  }
  return entry.kernel;
}

}  // namespace warpscope::gpu
