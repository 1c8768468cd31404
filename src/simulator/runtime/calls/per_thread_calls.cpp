// With CUDA_API_PER_THREAD_DEFAULT_STREAM, the toolkit's header gives these calls other names, under which the null
// stream is the thread's own.

#include "simulator/card/streams.hpp"
#include "simulator/runtime/cudart.hpp"

namespace warpscope::simulator::runtime {
namespace {

template <auto call, class... Arguments>
cudaError_t with_per_thread_stream(Arguments... arguments) {
  null_stream_is_per_thread = true;
  const cudaError_t error = call(arguments...);
  null_stream_is_per_thread = false;
  return error;
}

}  // namespace

// An indirect function lets a template's instance have a C name, so that no signature is written twice.
#define PER_THREAD(name, suffix)                                            \
  decltype(name)* resolve_##name() { return with_per_thread_stream<name>; } \
  [[gnu::ifunc("resolve_" #name)]] decltype(name) name##_##suffix;

extern "C" {
PER_THREAD(cudaMemcpy, ptds)
PER_THREAD(cudaMemcpy2D, ptds)
PER_THREAD(cudaMemcpy3D, ptds)
PER_THREAD(cudaMemcpyToSymbol, ptds)
PER_THREAD(cudaMemcpyFromSymbol, ptds)
PER_THREAD(cudaMemset, ptds)
PER_THREAD(cudaMemset2D, ptds)
PER_THREAD(cudaMemset3D, ptds)
PER_THREAD(cudaMemcpyAsync, ptsz)
PER_THREAD(cudaMemcpy2DAsync, ptsz)
PER_THREAD(cudaMemcpy3DAsync, ptsz)
PER_THREAD(cudaMemcpyToSymbolAsync, ptsz)
PER_THREAD(cudaMemcpyFromSymbolAsync, ptsz)
PER_THREAD(cudaMemsetAsync, ptsz)
PER_THREAD(cudaMemset2DAsync, ptsz)
PER_THREAD(cudaMemset3DAsync, ptsz)
PER_THREAD(cudaMallocAsync, ptsz)
PER_THREAD(cudaFreeAsync, ptsz)
PER_THREAD(cudaMemPrefetchAsync, ptsz)
PER_THREAD(cudaStreamAttachMemAsync, ptsz)
PER_THREAD(cudaStreamGetDevice, ptsz)
PER_THREAD(cudaStreamGetFlags, ptsz)
PER_THREAD(cudaStreamGetId, ptsz)
PER_THREAD(cudaStreamGetPriority, ptsz)
PER_THREAD(cudaStreamQuery, ptsz)
PER_THREAD(cudaStreamSynchronize, ptsz)
PER_THREAD(cudaStreamWaitEvent, ptsz)
PER_THREAD(cudaStreamAddCallback, ptsz)
PER_THREAD(cudaLaunchHostFunc, ptsz)
PER_THREAD(cudaEventRecord, ptsz)
PER_THREAD(cudaEventRecordWithFlags, ptsz)
PER_THREAD(cudaLaunchKernel, ptsz)
PER_THREAD(cudaLaunchKernelExC, ptsz)
PER_THREAD(__cudaLaunchKernel, ptsz)
}

}  // namespace warpscope::simulator::runtime
