// The CUDA runtime's calls that we and Thrust make, other than for launches, copies and memory. The linker sends them
// here, and each goes on to the simulated GPU if there is one, or else to the runtime. src/CMakeLists.txt lists them.

#include <cuda_occupancy.h>
#include <cuda_runtime_api.h>

#include <map>

#include "gpu/simulated/simulated_gpu.hpp"
#include "simulator/card/simulated_card.hpp"

namespace warpscope::gpu {
namespace {

using simulator::runtime::Streams;

// Each fat binary, by the handle that the runtime gave it. Binaries are registered before main, on one thread.
std::map<void**, std::shared_ptr<const Binary>>& binaries() {
  static std::map<void**, std::shared_ptr<const Binary>> all;
  return all;
}

int resident_blocks(SimulatedGpu& gpu, const void* kernel, int threads, std::size_t shared_bytes) {
  const cudaOccDeviceProp card(gpu.properties());
  cudaFuncAttributes attributes = gpu.attributes(kernel);
  attributes.maxDynamicSharedSizeBytes = static_cast<int>(shared_bytes);
  const cudaOccFuncAttributes function(attributes);
  const cudaOccDeviceState state;
  cudaOccResult answer{};
  cudaOccMaxActiveBlocksPerMultiprocessor(&answer, &card, &function, &state, threads, shared_bytes);
  return answer.activeBlocksPerMultiprocessor;
}

template <class Handle>
void create(SimulatedGpu& gpu, Handle* handle, auto... settings) {
  gpu.with_streams([&](Streams& streams) { streams.add(*handle = streams.new_handle<Handle>(), settings...); });
}

}  // namespace

// The linker must see the wrappers, and only some of them change the GPU.
// NOLINTBEGIN(misc-use-internal-linkage, bugprone-macro-parentheses, misc-const-correctness)

// Defines the wrapper of `call`. The statements that follow the two lists stand in for it, with the simulated `gpu`.
#define WRAP(call, parameters, arguments, ...)             \
  cudaError_t real_##call parameters asm("__real_" #call); \
  cudaError_t wrap_##call parameters asm("__wrap_" #call); \
  cudaError_t wrap_##call parameters {                     \
    SimulatedGpu* const gpu = SimulatedGpu::in_use();      \
    if (gpu == nullptr) return real_##call arguments;      \
    __VA_ARGS__;                                           \
    return cudaSuccess;                                    \
  }

WRAP(cudaGetDevice, (int* device), (device), *device = 0)
WRAP(cudaGetDeviceCount, (int* count), (count), *count = 1)
WRAP(cudaDeviceGetAttribute, (int* value, cudaDeviceAttr which, int device), (value, which, device),
     *value = simulator::runtime::simulated_attribute(gpu->properties(), which))
WRAP(cudaGetLastError, (), ())
WRAP(cudaPeekAtLastError, (), ())

WRAP(cudaFuncGetAttributes, (cudaFuncAttributes * attributes, const void* kernel), (attributes, kernel),
     *attributes = gpu->attributes(kernel))
WRAP(cudaFuncSetAttribute, (const void* kernel, cudaFuncAttribute which, int value), (kernel, which, value))
WRAP(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, const void* kernel, int threads, size_t bytes),
     (blocks, kernel, threads, bytes), *blocks = resident_blocks(*gpu, kernel, threads, bytes))
WRAP(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
     (int* blocks, const void* kernel, int threads, size_t bytes, unsigned flags),
     (blocks, kernel, threads, bytes, flags), *blocks = resident_blocks(*gpu, kernel, threads, bytes))

WRAP(cudaStreamCreateWithFlags, (cudaStream_t * stream, unsigned flags), (stream, flags),
     create(*gpu, stream, flags, 0))
WRAP(cudaStreamDestroy, (cudaStream_t stream), (stream), gpu->with_streams([&](Streams& all) { all.remove(stream); }))
WRAP(cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned flags), (event, flags), create(*gpu, event, flags))
WRAP(cudaEventDestroy, (cudaEvent_t event), (event), gpu->with_streams([&](Streams& all) { all.remove(event); }))
WRAP(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), (event, stream),
     gpu->with_streams([&](Streams& all) { all.find(event).clock = all.add_marker(all.find(stream)); }))
WRAP(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags), (stream, event, flags),
     gpu->with_streams([&](Streams& all) {
       if (const auto& clock = all.find(event).clock) all.add_marker(all.find(stream), *clock);
     }))
WRAP(cudaEventSynchronize, (cudaEvent_t event), (event), gpu->with_streams([&](Streams& all) {
  if (const auto& clock = all.find(event).clock) all.host_has_seen(*clock);
}))
WRAP(cudaStreamSynchronize, (cudaStream_t stream), (stream),
     gpu->with_streams([&](Streams& all) { all.host_has_seen(all.find(stream).clock); }))
WRAP(cudaDeviceSynchronize, (), (), gpu->with_streams([](Streams& all) { all.host_has_seen(all.all_work()); }))

#undef WRAP

// nvcc's generated code makes the last three calls. They tell us where each kernel's PTX is.
void** real_register_binary(void*) asm("__real___cudaRegisterFatBinary");
void** wrap_register_binary(void* /*wrapper*/) asm("__wrap___cudaRegisterFatBinary");
using RegisterFunction = void(void**, const char*, char*, const char*, int, uint3*, uint3*, dim3*, dim3*, int*);
RegisterFunction real_register_function asm("__real___cudaRegisterFunction");
RegisterFunction wrap_register_function asm("__wrap___cudaRegisterFunction");
cudaError_t wrap_get_kernel(cudaKernel_t* /*kernel*/, const void* /*function*/) asm("__wrap___cudaGetKernel");
// NOLINTEND(misc-use-internal-linkage, bugprone-macro-parentheses, misc-const-correctness)

void** wrap_register_binary(void* wrapper) {
  void** const handle = real_register_binary(wrapper);
  binaries()[handle] = std::make_shared<const Binary>(wrapper);
  return handle;
}

void wrap_register_function(void** binary, const char* function, char* device_name, const char* name, int thread_limit,
                            uint3* thread, uint3* block, dim3* block_size, dim3* grid_size, int* warp_threads) {
  register_kernel(function, {binaries().at(binary), name});
  real_register_function(binary, function, device_name, name, thread_limit, thread, block, block_size, grid_size,
                         warp_threads);
}

// The generated code asks once for each kernel and keeps the answer, though a simulated GPU may come and go. So the
// function's address always serves as its handle, and the wrapper of <<< >>> launches by that.
cudaError_t wrap_get_kernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

}  // namespace warpscope::gpu
