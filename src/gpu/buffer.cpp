#include "gpu/buffer.hpp"

#include <fmt/format.h>

#include <mutex>

#include "core/integers.hpp"
#include "core/out_of_memory.hpp"
#include "core/text.hpp"
#include "gpu/check.hpp"
#include "gpu/device.hpp"
#include "gpu/simulated/simulated_gpu.hpp"

namespace warpscope::gpu {
namespace {

// A job's memory is checked before it starts. So if an allocation fails, another program has most likely taken the
// memory since, and the message says so.
void check_allocation(cudaError_t status, std::int64_t bytes) {
  if (status != cudaErrorMemoryAllocation) {
    check(status, "allocating memory");
    return;
  }
  static_cast<void>(cudaGetLastError());
  throw OutOfMemory(
      fmt::format("a further {} of GPU memory did not fit, with {} free; close other GPU programs, or "
                  "choose a smaller size",
                  format_bytes(static_cast<double>(bytes)), format_bytes(free_device_bytes())));
}

struct LiveBuffers {
  std::mutex mutex;
  std::map<const void*, std::int64_t> bytes;
};

LiveBuffers& all_buffers() {
  static auto* const instance = new LiveBuffers;  // never destroyed, since a buffer may outlive main
  return *instance;
}

}  // namespace

Buffer::Buffer(std::int64_t bytes) : bytes_(bytes), pitch_(bytes) {
  void* memory = nullptr;
  if (SimulatedGpu* const simulated = SimulatedGpu::in_use()) {
    memory = simulated->allocate(bytes);
  } else {
    check_allocation(cudaMalloc(&memory, bytes), bytes);
  }
  own(memory);
}

Buffer Buffer::pitched(std::int64_t row_bytes, std::int64_t rows) {
  void* memory = nullptr;
  std::size_t pitch = round_up(row_bytes, pitch_alignment);
  if (SimulatedGpu* const simulated = SimulatedGpu::in_use()) {
    memory = simulated->allocate(static_cast<std::int64_t>(pitch) * rows);
  } else {
    check_allocation(cudaMallocPitch(&memory, &pitch, row_bytes, rows), row_bytes * rows);
  }
  Buffer buffer;
  buffer.pitch_ = static_cast<std::int64_t>(pitch);
  buffer.bytes_ = buffer.pitch_ * rows;
  buffer.own(memory);
  return buffer;
}

void Buffer::own(void* memory) {
  memory_.reset(memory);
  const std::scoped_lock lock(all_buffers().mutex);
  if (memory != nullptr) all_buffers().bytes[memory] = bytes_;
}

void Buffer::Freer::operator()(void* memory) const {
  {
    const std::scoped_lock lock(all_buffers().mutex);
    all_buffers().bytes.erase(memory);
  }
  if (SimulatedGpu* const simulated = SimulatedGpu::in_use()) {
    simulated->free(memory);
  } else {
    check_release(cudaFree(memory), "freeing memory");
  }
}

std::map<const void*, std::int64_t> live_buffers() {
  const std::scoped_lock lock(all_buffers().mutex);
  return all_buffers().bytes;
}

PinnedBuffer::PinnedBuffer(std::int64_t bytes) {
  void* memory = nullptr;
  if (SimulatedGpu::in_use() != nullptr) {
    memory = operator new(bytes);
  } else {
    check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  }
  memory_.reset(memory);
}

void PinnedBuffer::Freer::operator()(void* memory) const {
  if (SimulatedGpu::in_use() != nullptr) {
    operator delete(memory);
  } else {
    check_release(cudaFreeHost(memory), "freeing pinned memory");
  }
}

void fill(void* memory, int byte, std::int64_t bytes, const Stream& stream) {
  check(cudaMemsetAsync(memory, byte, bytes, stream.get()), "filling memory");
}

void copy(void* to, const void* from, std::int64_t bytes, const Stream& stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream.get()), "copying memory");
}

void copy_rows(void* to, std::int64_t to_pitch, const void* from, std::int64_t from_pitch, std::int64_t row_bytes,
               std::int64_t rows, const Stream& stream) {
  if (to_pitch == row_bytes && from_pitch == row_bytes) {
    copy(to, from, row_bytes * rows, stream);
    return;
  }
  check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, cudaMemcpyDefault, stream.get()),
        "copying rows");
}

}  // namespace warpscope::gpu
