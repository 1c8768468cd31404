#include "support/gpu_faults.hpp"

#include <cuda_runtime_api.h>

#include <atomic>
#include <limits>

namespace warpscope::test {
namespace {

constexpr std::int64_t plenty = std::numeric_limits<std::int64_t>::max();

// These are globals because the wrappers have the runtime's signatures, so nothing can be passed to them.
std::atomic<std::int64_t> allocations_left = plenty;
std::atomic<std::int64_t> resources_held = 0;

template <class Call>
cudaError_t acquire(const Call& call) {
  const cudaError_t status = --allocations_left < 0 ? cudaErrorMemoryAllocation : call();
  if (status == cudaSuccess) ++resources_held;
  return status;
}

}  // namespace

FullCard::FullCard(std::int64_t allowed) { allocations_left = allowed; }
FullCard::~FullCard() { allocations_left = plenty; }
bool FullCard::has_refused() const { return allocations_left < 0; }

std::int64_t gpu_resources_held() { return resources_held; }

// The calls are wrapped by the linker, as in src/gpu/launch_watch.cpp. tests/CMakeLists.txt lists their names.
// NOLINTBEGIN(misc-use-internal-linkage)
decltype(cudaFree) real_free asm("__real_cudaFree");
decltype(cudaFree) wrap_free asm("__wrap_cudaFree");
decltype(cudaMalloc) real_malloc asm("__real_cudaMalloc");
decltype(cudaMalloc) wrap_malloc asm("__wrap_cudaMalloc");
decltype(cudaMallocPitch) real_pitched asm("__real_cudaMallocPitch");
decltype(cudaMallocPitch) wrap_pitched asm("__wrap_cudaMallocPitch");
cudaError_t real_register(cudaGraphicsResource_t*, unsigned, unsigned) asm("__real_cudaGraphicsGLRegisterBuffer");
cudaError_t wrap_register(cudaGraphicsResource_t*, unsigned, unsigned) asm("__wrap_cudaGraphicsGLRegisterBuffer");
decltype(cudaGraphicsUnregisterResource) real_unregister asm("__real_cudaGraphicsUnregisterResource");
decltype(cudaGraphicsUnregisterResource) wrap_unregister asm("__wrap_cudaGraphicsUnregisterResource");
// NOLINTEND(misc-use-internal-linkage)

cudaError_t wrap_malloc(void** memory, size_t bytes) {
  return bytes == 0 ? real_malloc(memory, bytes) : acquire([&] { return real_malloc(memory, bytes); });
}

cudaError_t wrap_pitched(void** memory, size_t* pitch, size_t row_bytes, size_t rows) {
  return acquire([&] { return real_pitched(memory, pitch, row_bytes, rows); });
}

cudaError_t wrap_free(void* memory) {
  if (memory != nullptr) --resources_held;
  return real_free(memory);
}

cudaError_t wrap_register(cudaGraphicsResource_t* resource, unsigned buffer, unsigned flags) {
  return acquire([&] { return real_register(resource, buffer, flags); });
}

cudaError_t wrap_unregister(cudaGraphicsResource_t resource) {
  --resources_held;
  return real_unregister(resource);
}

}  // namespace warpscope::test
