// Launches, and what a program may ask or set about a kernel.

#include <cuda_occupancy.h>
#include <fmt/format.h>

#include <span>
#include <utility>

#include "simulator/runtime/launches.hpp"

namespace warpscope::simulator::runtime {
namespace {

// What stands between <<< and >>>. It is a stack, since the arguments of a launch may launch kernels themselves.
// A vector would not do: a thread's variables are destroyed before the globals, whose destructors may launch kernels.
struct Configuration {
  LaunchRequest request;
  Configuration* outer = nullptr;
};
thread_local Configuration* innermost_configuration = nullptr;

// The attribute's name if it changes what a launch does, and else null. Hints may go unheeded.
const char* unsimulated(const cudaLaunchAttribute& attribute) {
  switch (attribute.id) {
    case cudaLaunchAttributeCooperative: return attribute.val.cooperative != 0 ? "a cooperative launch" : nullptr;
    case cudaLaunchAttributeClusterDimension: return "a launch in clusters";
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent: return "an event that a launch records";
    default: return nullptr;
  }
}

// The arguments that the toolkit's occupancy calculator takes.
struct OccupancyQuestion {
  cudaOccDeviceProp card;
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;

  OccupancyQuestion(Runtime& runtime, const void* stub)
      : card(runtime.backend->properties()), kernel(runtime.modules.attributes(stub)) {
    state.carveoutConfig = runtime.modules.kernel(stub).carveout;
  }
};

void check_occupancy(cudaOccError error) {
  require(error == CUDA_OCC_SUCCESS, cudaErrorInvalidValue, "No launch can have blocks of that size and number.");
}

cudaError_t active_blocks(const char* name, int* blocks, const void* stub, int threads, size_t shared_bytes,
                          unsigned flags) {
  return serve(name, [&](Runtime& runtime) {
    if (PASS_ON(*runtime.backend, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, blocks, stub, threads,
                shared_bytes, flags))
      return;
    const OccupancyQuestion question(runtime, stub);
    cudaOccResult answer{};
    check_occupancy(cudaOccMaxActiveBlocksPerMultiprocessor(&answer, &question.card, &question.kernel, &question.state,
                                                            threads, shared_bytes));
    pointee(blocks) = answer.activeBlocksPerMultiprocessor;
  });
}

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  innermost_configuration = new Configuration{
      {.grid = grid, .block = block, .shared_bytes = shared_bytes, .stream = stream}, innermost_configuration};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  if (innermost_configuration == nullptr) {
    return serve("The launch", [](Runtime&) {
      throw Failure(cudaErrorMissingConfiguration, "The kernel is called through a pointer, with no <<<...>>>.");
    });
  }
  const std::unique_ptr<Configuration> popped(std::exchange(innermost_configuration, innermost_configuration->outer));
  *grid = popped->request.grid;
  *block = popped->request.block;
  *shared_bytes = popped->request.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = popped->request.stream;
  return cudaSuccess;
}

// A kernel's handle is the address of its stub.
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* stub) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(stub));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  return serve("The launch", [&](Runtime& runtime) {
    launch_kernel(runtime, {kernel, grid, block, arguments, shared_bytes, stream});
  });
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return serve(__func__,
               [&](Runtime& runtime) { launch_kernel(runtime, {stub, grid, block, arguments, shared_bytes, stream}); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* stub, void** arguments) {
  return serve("cudaLaunchKernelEx", [&](Runtime& runtime) {
    const cudaLaunchConfig_t& how = pointee(configuration);
    for (const cudaLaunchAttribute& attribute : std::span(how.attrs, how.numAttrs)) {
      if (const char* what = unsimulated(attribute)) runtime.reporter.refuse({what, {.call = runtime.call()}});
    }
    launch_kernel(runtime, {stub, how.gridDim, how.blockDim, arguments, how.dynamicSmemBytes, how.stream});
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return serve(__func__, [&](Runtime& runtime) { pointee(attributes) = runtime.modules.attributes(stub); });
}

cudaError_t cudaFuncGetName(const char** name, const void* stub) {
  return serve(__func__, [&](Runtime& runtime) { pointee(name) = runtime.modules.kernel(stub).name.c_str(); });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return serve(__func__, [&](Runtime& runtime) {
    Kernel& kernel = runtime.modules.kernel(stub);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      const size_t room =
          runtime.backend->properties().sharedMemPerBlockOptin - runtime.modules.attributes(stub).sharedSizeBytes;
      if (value < 0 || std::cmp_greater(value, room)) {
        throw Failure(cudaErrorInvalidValue,
                      fmt::format("On this device the kernel can have at most {} of dynamic shared memory, and not {}.",
                                  bytes_text(room), fmt::group_digits(value)));
      }
      kernel.most_dynamic_shared_bytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= -1 && value <= 100, cudaErrorInvalidValue, "The carveout is a percentage, or -1.");
      kernel.carveout = value;
    } else {
      runtime.reporter.refuse({"a kernel's attribute for clusters", {.call = runtime.call()}});
    }
    PASS_ON(*runtime.backend, cudaFuncSetAttribute, stub, attribute, value);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache preference) {
  return serve(__func__, [&](Runtime& runtime) {
    runtime.modules.kernel(stub);
    PASS_ON(*runtime.backend, cudaFuncSetCacheConfig, stub, preference);
  });
}

// Banks have had one size since compute capability 5.0.
cudaError_t cudaFuncSetSharedMemConfig(const void* stub, cudaSharedMemConfig) {
  return serve(__func__, [&](Runtime& runtime) { runtime.modules.kernel(stub); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                          size_t shared_bytes) {
  return active_blocks(__func__, blocks, stub, threads, shared_bytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub, int threads,
                                                                   size_t shared_bytes, unsigned flags) {
  return active_blocks(__func__, blocks, stub, threads, shared_bytes, flags);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* stub, int num_blocks,
                                                      int block_size) {
  return serve(__func__, [&](Runtime& runtime) {
    if (PASS_ON(*runtime.backend, cudaOccupancyAvailableDynamicSMemPerBlock, shared_bytes, stub, num_blocks,
                block_size))
      return;
    const OccupancyQuestion question(runtime, stub);
    check_occupancy(cudaOccAvailableDynamicSMemPerBlock(&pointee(shared_bytes), &question.card, &question.kernel,
                                                        &question.state, num_blocks, block_size));
  });
}

}  // extern "C"
}  // namespace warpscope::simulator::runtime
