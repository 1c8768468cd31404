// Allocating and freeing each kind of memory, and asking about it.

#include <fmt/format.h>

#include <algorithm>

#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime {
namespace {

constexpr size_t pitch_alignment = 512;

void allocate(Runtime& runtime, void** pointer, const Allocation& allocation, std::optional<cudaStream_t> stream = {}) {
  pointee(pointer) = nullptr;  // as it stays if the call fails
  *pointer = runtime.allocations.add(allocation, runtime.call(), stream);
}

cudaPitchedPtr allocate_pitched(Runtime& runtime, const cudaExtent& extent) {
  const size_t pitch = (std::min(extent.width, absurd_bytes) + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  size_t bytes = 0;
  const bool overflows =
      __builtin_mul_overflow(pitch, extent.height, &bytes) || __builtin_mul_overflow(bytes, extent.depth, &bytes);
  require(!overflows, cudaErrorMemoryAllocation, "Its rows span more memory than any machine has.");
  void* const array = runtime.allocations.add({.bytes = bytes}, runtime.call());
  runtime.capture.note_rows(array, extent.width, pitch);
  return {array, pitch, extent.width, extent.height};
}

// The allocation at this pointer, if it is of a kind that the call frees.
Allocation to_free(const Runtime& runtime, const void* pointer, std::initializer_list<Memory> kinds,
                   cudaError_t error = cudaErrorInvalidValue) {
  const Allocation allocation = runtime.allocations.to_free(pointer);
  if (std::ranges::count(kinds, allocation.memory) != 0) return allocation;
  const char* right_call = "cudaFree";
  if (allocation.memory == Memory::pinned) right_call = "cudaFreeHost";
  if (allocation.memory == Memory::registered) right_call = "cudaHostUnregister";
  throw Failure(
      error,
      fmt::format("It is given {}, which is {}. Use {}.", array_mark, memory_text(allocation.memory), right_call),
      runtime.allocations.region_at(allocation.address));
}

void free_when_idle(Runtime& runtime, const void* pointer, std::initializer_list<Memory> kinds) {
  if (pointer == nullptr) return;
  const Allocation allocation = to_free(runtime, pointer, kinds);
  runtime.wait_for_device();
  runtime.allocations.remove(allocation, runtime.call());
}

const Region& page_locked_region(const Runtime& runtime, const void* pointer) {
  const Memory memory = runtime.allocations.memory_at(address_of(pointer));
  if (memory == Memory::pinned || memory == Memory::registered)
    return *runtime.allocations.region_at(address_of(pointer));
  throw Failure(
      cudaErrorInvalidValue,
      fmt::format("It needs memory from cudaHostAlloc or cudaHostRegister, but is given {}.", memory_text(memory)));
}

void require_managed(const Runtime& runtime, const void* pointer, size_t bytes) {
  require(bytes != 0, cudaErrorInvalidValue, "The size is 0.");
  const Region* const region = runtime.allocations.check_range("The range", address_of(pointer), bytes);
  if (const Memory memory = runtime.allocations.memory_at(address_of(pointer)); memory != Memory::managed)
    throw Failure(cudaErrorInvalidValue, fmt::format("It needs managed memory, but is given {}.", memory_text(memory)),
                  region);
}

cudaError_t default_pool(const char* name, cudaMemPool_t* pool, int device) {
  return serve(name, [&](Runtime& runtime) {
    require_device(device);
    if (!PASS_ON(*runtime.backend, cudaDeviceGetDefaultMemPool, pool, device))
      pointee(pool) = pointer_to<CUmemPoolHandle_st>(1);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return serve(__func__, [&](Runtime& runtime) { allocate(runtime, pointer, {.bytes = bytes}); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return serve(__func__, [&](Runtime& runtime) {
    pointee(pointer) = nullptr;
    pointee(pitch) = 0;
    const cudaPitchedPtr array = allocate_pitched(runtime, {width, height, 1});
    *pointer = array.ptr;
    *pitch = array.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* array, cudaExtent extent) {
  return serve(__func__, [&](Runtime& runtime) {
    pointee(array) = {};
    *array = allocate_pitched(runtime, extent);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue,
            "The flag must be cudaMemAttachGlobal or cudaMemAttachHost.");
    allocate(runtime, pointer, {.memory = Memory::managed, .bytes = bytes, .flags = flags});
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return serve(__func__,
               [&](Runtime& runtime) { allocate(runtime, pointer, {.memory = Memory::pinned, .bytes = bytes}); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate(runtime, pointer, {.memory = Memory::pinned, .bytes = bytes, .flags = flags});
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return serve(__func__, [&](Runtime& runtime) {
    allocate(runtime, pointer, {.bytes = bytes}, runtime.streams.find(stream).handle);
  });
}

cudaError_t cudaFree(void* pointer) {
  return serve(__func__,
               [&](Runtime& runtime) { free_when_idle(runtime, pointer, {Memory::device, Memory::managed}); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return serve(__func__, [&](Runtime& runtime) { free_when_idle(runtime, pointer, {Memory::pinned}); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return serve(__func__, [&](Runtime& runtime) {
    if (pointer == nullptr) return;
    const Allocation allocation = to_free(runtime, pointer, {Memory::device}, cudaErrorNotSupported);
    runtime.allocations.remove(allocation, runtime.call(), runtime.streams.find(stream).handle);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    const Address address = address_of(pointer);
    require_flags(
        flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    if (const Region* region = runtime.allocations.overlapping(address, bytes)) {
      const Memory memory = runtime.allocations.memory_at(region->address);
      throw Failure(
          memory == Memory::registered ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
          fmt::format("The range overlaps {}, which is {} already.", array_text(*region), memory_text(memory)), region);
    }
    require(bytes != 0 && runtime.allocations.check_range("The range", address, bytes) == nullptr,
            cudaErrorInvalidValue, "The size is 0.");
    PASS_ON(*runtime.backend, cudaHostRegister, pointer, bytes, flags);
    runtime.allocations.add({Memory::registered, address, bytes, flags}, runtime.call());
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return serve(__func__, [&](Runtime& runtime) {
    require(runtime.allocations.memory_at(address_of(pointer)) != Memory::pageable, cudaErrorHostMemoryNotRegistered,
            "The memory is not registered.");
    free_when_idle(runtime, pointer, {Memory::registered});
    PASS_ON(*runtime.backend, cudaHostUnregister, pointer);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    require_flags(flags, 0);
    page_locked_region(runtime, pointer);
    pointee(device_pointer) = pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return serve(__func__, [&](Runtime& runtime) {
    pointee(flags) = runtime.allocations.flags_of(page_locked_region(runtime, pointer)) | cudaHostAllocMapped;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return serve_always(__func__, [&](Runtime& runtime) {
    void* const same = const_cast<void*>(pointer);
    switch (runtime.allocations.memory_at(address_of(pointer))) {
      case Memory::pageable:
        pointee(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
        break;
      case Memory::device: pointee(attributes) = {cudaMemoryTypeDevice, 0, same, nullptr}; break;
      case Memory::managed: pointee(attributes) = {cudaMemoryTypeManaged, 0, same, same}; break;
      default: pointee(attributes) = {cudaMemoryTypeHost, 0, same, same};
    }
  });
}

// Warpscope's own, for replaying a launch of a kernel's worker. It leaves both results as they were if the address lies
// in no allocation.
cudaError_t warpscope_allocation_at(Address* start, std::int64_t* bytes, Address address) {
  return serve_always(__func__, [&](Runtime& runtime) {
    const Region* const region = runtime.allocations.region_at(address);
    if (region == nullptr || region->is_freed) return;
    *start = region->address;
    *bytes = region->bytes;
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return serve(__func__, [&](Runtime& runtime) {
    if (PASS_ON(*runtime.backend, cudaMemGetInfo, free_bytes, total_bytes)) return;
    if (free_bytes != nullptr) *free_bytes = runtime.allocations.free_bytes();
    if (total_bytes != nullptr) *total_bytes = runtime.backend->properties().totalGlobalMem;
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return serve(__func__,
               [&](Runtime& runtime) { pointee(pointer) = pointer_to(runtime.modules.variable(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return serve(__func__, [&](Runtime& runtime) { pointee(bytes) = runtime.modules.variable(symbol).bytes; });
}

// The rest only say where memory should lie or how long it is kept, which matters to a card alone.

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  return serve(__func__, [&](Runtime& runtime) {
    if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
    require_managed(runtime, pointer, bytes);
    Stream& queue = runtime.streams.find(stream);
    PASS_ON(*runtime.backend, cudaMemPrefetchAsync, pointer, bytes, location, flags, queue.handle);
    runtime.streams.add_marker(queue);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return serve(__func__, [&](Runtime& runtime) {
    require_managed(runtime, pointer, bytes);
    PASS_ON(*runtime.backend, cudaMemAdvise, pointer, bytes, advice, location);
  });
}

// This is not passed on. It needs an allocation's true start and size, which our padding hides, and on Linux every
// stream may use managed memory anyway.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    Stream& queue = runtime.streams.find(stream);
    require_managed(runtime, pointer, std::max<size_t>(bytes, 1));
    require(flags != cudaMemAttachSingle || queue.handle != cudaStreamLegacy, cudaErrorInvalidValue,
            "Memory cannot be attached to the default stream alone.");
    runtime.streams.add_marker(queue);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return default_pool(__func__, pool, device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return default_pool(__func__, pool, device); }

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return serve(__func__,
               [&](Runtime& runtime) { PASS_ON(*runtime.backend, cudaMemPoolSetAttribute, pool, attribute, value); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
  return serve(__func__, [&](Runtime& runtime) { PASS_ON(*runtime.backend, cudaMemPoolTrimTo, pool, kept_bytes); });
}

}  // extern "C"
}  // namespace warpscope::simulator::runtime
