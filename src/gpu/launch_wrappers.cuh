#ifndef WARPSCOPE_LAUNCH_WRAPPERS  // and not `#pragma once`, since it is also pasted into a main file
#define WARPSCOPE_LAUNCH_WRAPPERS

#include <cuda_runtime_api.h>

// Wraps the CUDA runtime's three launch calls, so that every launch can be observed, including those of Thrust. This
// file is compiled into Warpscope by launch_watch.cpp, and into a user's host code by user_code/compile/glue.cpp.
namespace warpscope::gpu {

#pragma GCC visibility push(hidden)  // so that a user's library and the program each keep their own wrappers

// NOLINTBEGIN(misc-use-internal-linkage): the linker must see the wrappers

// The file that includes this one must define the next three functions.
//
// watch_launch() calls `launch`, and returns its status. kernel_of() turns the address of a __global__ function into
// whatever watch_launch() wants for a kernel. launch_handle() makes the launch of a <<< >>>.
template <class Launch>
cudaError_t watch_launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                         cudaStream_t stream, const Launch& launch);
const void* kernel_of(const void* function);
cudaError_t launch_handle(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                          cudaStream_t stream);

// With --wrap=NAME, the linker sends calls of NAME to __wrap_NAME, and those of __real_NAME to the runtime. nvcc turns
// <<< >>> into __cudaLaunchKernel.
cudaError_t real_chevrons(cudaKernel_t, dim3, dim3, void**, size_t, cudaStream_t) asm("__real___cudaLaunchKernel");
cudaError_t wrap_chevrons(cudaKernel_t, dim3, dim3, void**, size_t, cudaStream_t) asm("__wrap___cudaLaunchKernel");
cudaError_t real_launch(const void*, dim3, dim3, void**, size_t, cudaStream_t) asm("__real_cudaLaunchKernel");
cudaError_t wrap_launch(const void*, dim3, dim3, void**, size_t, cudaStream_t) asm("__wrap_cudaLaunchKernel");
cudaError_t real_launch_configured(const cudaLaunchConfig_t*, const void*, void**) asm("__real_cudaLaunchKernelExC");
cudaError_t wrap_launch_configured(const cudaLaunchConfig_t*, const void*, void**) asm("__wrap_cudaLaunchKernelExC");
// NOLINTEND(misc-use-internal-linkage)
#pragma GCC visibility pop

// NOLINTBEGIN(misc-definitions-in-headers): each program or library includes this file once
cudaError_t wrap_chevrons(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                          cudaStream_t stream) {
  return watch_launch(kernel, grid, block, arguments, shared_bytes, stream,
                      [&] { return launch_handle(kernel, grid, block, arguments, shared_bytes, stream); });
}

cudaError_t wrap_launch(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                        cudaStream_t stream) {
  return watch_launch(kernel_of(function), grid, block, arguments, shared_bytes, stream,
                      [&] { return real_launch(function, grid, block, arguments, shared_bytes, stream); });
}

cudaError_t wrap_launch_configured(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  return watch_launch(kernel_of(function), config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes,
                      config->stream, [&] { return real_launch_configured(config, function, arguments); });
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace warpscope::gpu

#endif
