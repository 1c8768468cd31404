#include "gpu/launch_watch.hpp"

#include <cuda_runtime_api.h>

#include <utility>

#include "gpu/launch_wrappers.cuh"
#include "gpu/simulated/simulated_gpu.hpp"

namespace warpscope::gpu {
namespace {

// This is a global because the wrappers have the runtime's signatures, so a watch cannot be passed to them.
thread_local const LaunchWatch* innermost = nullptr;
thread_local const void* queue_head = nullptr;

template <class OnCard, class InSimulator>
cudaError_t watched(const Operation& operation, const OnCard& on_card, const InSimulator& in_simulator) {
  LaunchWatch::tell_before(operation);
  if (SimulatedGpu* const gpu = SimulatedGpu::in_use()) {
    in_simulator(*gpu);
  } else if (const cudaError_t status = on_card(); status != cudaSuccess) {
    return status;
  }
  LaunchWatch::tell_after(operation);
  return cudaSuccess;
}

Operation transfer_of(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  return {.kind = from != nullptr ? Operation::Kind::copy : Operation::Kind::fill,
          .stream = stream,
          .to = to,
          .from = from,
          .bytes = static_cast<std::int64_t>(bytes)};
}

}  // namespace

LaunchWatch::LaunchWatch(Callback before, Callback after)
    : before_(std::move(before)), after_(std::move(after)), outer_(std::exchange(innermost, this)) {}

LaunchWatch::LaunchWatch(LaunchShape& latest)
    : LaunchWatch([&latest](const Operation& operation) {
        if (operation.kind != Operation::Kind::kernel) return;
        latest = operation.shape;
        latest.kernel = operation.kernel;
      }) {}

LaunchWatch::~LaunchWatch() { innermost = outer_; }

DrawsFromQueue::DrawsFromQueue(const void* head) { queue_head = head; }

DrawsFromQueue::~DrawsFromQueue() { queue_head = nullptr; }

bool LaunchWatch::is_watching() { return innermost != nullptr; }

void LaunchWatch::tell_before(const Operation& operation) {
  for (const LaunchWatch* watch = innermost; watch != nullptr; watch = watch->outer_) watch->before_(operation);
}

void LaunchWatch::tell_after(const Operation& operation) {
  for (const LaunchWatch* watch = innermost; watch != nullptr; watch = watch->outer_) {
    if (watch->after_) watch->after_(operation);
  }
}

template <class Launch>
cudaError_t watch_launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                         cudaStream_t stream, const Launch& launch) {
  const LaunchShape shape{
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<std::int64_t>(shared_bytes)};
  Operation operation{
      .stream = stream, .kernel = kernel, .shape = shape, .arguments = arguments, .queue_head = queue_head};
  simulator::LaunchResult result;
  return watched(operation, launch, [&](SimulatedGpu& gpu) {
    result = gpu.launch(kernel, shape, arguments, stream);
    operation.simulated = &result;
  });
}

// Our kernels' handles are their functions' addresses: see wrap_get_kernel().
cudaError_t launch_handle(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                          cudaStream_t stream) {
  return real_launch(kernel, grid, block, arguments, shared_bytes, stream);
}

// No conversion is needed here. The same CUDA runtime is later asked about the kernel, and it takes a function's
// address as well as a cudaKernel_t.
const void* kernel_of(const void* function) { return function; }

// Copies and fills are wrapped as launches are. src/CMakeLists.txt lists the names.
// NOLINTBEGIN(misc-use-internal-linkage)
decltype(cudaMemcpyAsync) real_copy asm("__real_cudaMemcpyAsync");
decltype(cudaMemcpyAsync) wrap_copy asm("__wrap_cudaMemcpyAsync");
decltype(cudaMemcpy2DAsync) real_copy_rows asm("__real_cudaMemcpy2DAsync");
decltype(cudaMemcpy2DAsync) wrap_copy_rows asm("__wrap_cudaMemcpy2DAsync");
decltype(cudaMemsetAsync) real_fill asm("__real_cudaMemsetAsync");
decltype(cudaMemsetAsync) wrap_fill asm("__wrap_cudaMemsetAsync");
// NOLINTEND(misc-use-internal-linkage)

cudaError_t wrap_copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return watched(
      transfer_of(to, from, bytes, stream), [&] { return real_copy(to, from, bytes, kind, stream); },
      [&](SimulatedGpu& gpu) { gpu.copy(to, from, {static_cast<std::int64_t>(bytes)}, stream); });
}

cudaError_t wrap_copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
                           size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  const SimulatedGpu::Rows layout{static_cast<std::int64_t>(row_bytes), static_cast<std::int64_t>(rows),
                                  static_cast<std::int64_t>(to_pitch), static_cast<std::int64_t>(from_pitch)};
  return watched(
      transfer_of(to, from, row_bytes * rows, stream),
      [&] { return real_copy_rows(to, to_pitch, from, from_pitch, row_bytes, rows, kind, stream); },
      [&](SimulatedGpu& gpu) { gpu.copy(to, from, layout, stream); });
}

cudaError_t wrap_fill(void* memory, int byte, size_t bytes, cudaStream_t stream) {
  return watched(
      transfer_of(memory, nullptr, bytes, stream), [&] { return real_fill(memory, byte, bytes, stream); },
      [&](SimulatedGpu& gpu) { gpu.fill(memory, byte, static_cast<std::int64_t>(bytes), stream); });
}

}  // namespace warpscope::gpu
