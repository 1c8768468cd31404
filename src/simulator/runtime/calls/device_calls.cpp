// The device, its settings, and errors.

#include <cuda_profiler_api.h>

#include <utility>

#include "simulator/card/simulated_card.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime {
namespace {

size_t& limit_in(Runtime& runtime, cudaLimit limit) {
  require(runtime.preferences.limits.contains(limit), cudaErrorUnsupportedLimit, "The device has no such limit.");
  return runtime.preferences.limits.at(limit);
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return last_error; }

const char* cudaGetErrorName(cudaError_t error) { return NVIDIAS(Runtime::instance().cudart, cudaGetErrorName)(error); }

const char* cudaGetErrorString(cudaError_t error) {
  return NVIDIAS(Runtime::instance().cudart, cudaGetErrorString)(error);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return serve_always(__func__, [&](Runtime&) { pointee(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return serve_always(__func__, [&](Runtime& runtime) {
    if (!PASS_ON(*runtime.backend, cudaDriverGetVersion, version)) pointee(version) = CUDART_VERSION;
  });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return serve_always(__func__, [&](Runtime&) { pointee(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return serve_always(__func__, [&](Runtime&) { pointee(device) = 0; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  return serve_always(__func__, [&](Runtime&) { pointee(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return serve_always(__func__, [&](Runtime& runtime) {
    require_device(device);
    PASS_ON(*runtime.backend, cudaSetDevice, device);
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    require_device(device);
    PASS_ON(*runtime.backend, cudaInitDevice, device, device_flags, flags);
    if ((flags & cudaInitDeviceFlagsAreValid) != 0) runtime.preferences.device_flags = device_flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return serve_always(__func__, [&](Runtime& runtime) {
    require_device(device);
    pointee(properties) = runtime.backend->properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return serve_always(__func__, [&](Runtime& runtime) {
    require_device(device);
    if (!PASS_ON(*runtime.backend, cudaDeviceGetAttribute, value, attribute, device))
      pointee(value) = simulated_attribute(runtime.backend->properties(), attribute);
    if (attribute == cudaDevAttrPageableMemoryAccess) *value = runtime.backend->properties().pageableMemoryAccess;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return serve(__func__, [](Runtime& runtime) { runtime.wait_for_device(); });
}

cudaError_t cudaDeviceReset() {
  return serve_always(__func__, [](Runtime& runtime) { runtime.reset(); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaDeviceMask);
    PASS_ON(*runtime.backend, cudaSetDeviceFlags, flags);
    runtime.preferences.device_flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return serve(__func__, [&](Runtime& runtime) { pointee(flags) = runtime.preferences.device_flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return serve(__func__, [&](Runtime& runtime) {
    if (!PASS_ON(*runtime.backend, cudaDeviceSetLimit, limit, value)) limit_in(runtime, limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return serve(__func__, [&](Runtime& runtime) {
    if (!PASS_ON(*runtime.backend, cudaDeviceGetLimit, value, limit)) pointee(value) = limit_in(runtime, limit);
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return serve(__func__, [&](Runtime& runtime) {
    PASS_ON(*runtime.backend, cudaDeviceSetCacheConfig, preference);
    runtime.preferences.cache = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return serve(__func__, [&](Runtime& runtime) { pointee(preference) = runtime.preferences.cache; });
}

// Banks have had one size since compute capability 5.0.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  return serve(__func__, [](Runtime&) {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* size) {
  return serve(__func__, [&](Runtime&) { pointee(size) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return serve(__func__, [&](Runtime&) {
    require_device(device);
    require_device(peer);
    pointee(can_access) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return serve(__func__, [&](Runtime&) {
    require_device(peer);
    throw Failure(cudaErrorPeerAccessUnsupported, "A device cannot be its own peer.");
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return serve(__func__, [&](Runtime&) {
    require_device(peer);
    throw Failure(cudaErrorPeerAccessNotEnabled, "A device cannot be its own peer.");
  });
}

// Every launch is counted, so these two change nothing.
cudaError_t cudaProfilerStart() {
  return serve(__func__, [](Runtime&) {});
}

cudaError_t cudaProfilerStop() {
  return serve(__func__, [](Runtime&) {});
}

}  // extern "C"
}  // namespace warpscope::simulator::runtime
