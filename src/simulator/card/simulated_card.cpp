#include "simulator/card/simulated_card.hpp"

#include <climits>

#include "simulator/card/failure.hpp"
#include "simulator/model/kernel_facts.hpp"

namespace warpscope::simulator::runtime {

cudaDeviceProp simulated_properties(std::size_t memory_bytes) {
  return {.name = "Warpscope simulator",
          .totalGlobalMem = memory_bytes,
          .sharedMemPerBlock = 48 << 10,
          .regsPerBlock = 65'536,
          .warpSize = warp_size,
          .memPitch = INT_MAX,
          .maxThreadsPerBlock = 1024,
          .maxThreadsDim = {1024, 1024, 64},
          .maxGridSize = {INT_MAX, 65'535, 65'535},
          .totalConstMem = 64 << 10,
          .major = simulated_architecture / 10,
          .minor = simulated_architecture % 10,
          .textureAlignment = 512,
          .texturePitchAlignment = 32,
          .multiProcessorCount = multiprocessors,
          .canMapHostMemory = 1,
          .concurrentKernels = 1,
          .asyncEngineCount = 3,
          .unifiedAddressing = 1,
          .memoryBusWidth = 256,
          .l2CacheSize = 4 << 20,
          .maxThreadsPerMultiProcessor = 1024,
          .streamPrioritiesSupported = 1,
          .globalL1CacheSupported = 1,
          .localL1CacheSupported = 1,
          .sharedMemPerMultiprocessor = 64 << 10,
          .regsPerMultiprocessor = 65'536,
          .managedMemory = 1,
          .concurrentManagedAccess = 1,
          .computePreemptionSupported = 1,
          .canUseHostPointerForRegisteredMem = 1,
          .sharedMemPerBlockOptin = 64 << 10,
          .maxBlocksPerMultiProcessor = 16,
          .hostRegisterSupported = 1,
          .memoryPoolsSupported = 1};
}

int simulated_attribute(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  require(attribute > 0 && attribute < cudaDevAttrMax, cudaErrorInvalidValue, "There is no such attribute.");
  const cudaDeviceProp& p = properties;
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return p.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return p.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return p.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return p.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return p.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return p.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return p.maxGridSize[2];
    case cudaDevAttrMaxSharedMemoryPerBlock: return static_cast<int>(p.sharedMemPerBlock);
    case cudaDevAttrTotalConstantMemory: return static_cast<int>(p.totalConstMem);
    case cudaDevAttrWarpSize: return p.warpSize;
    case cudaDevAttrMaxPitch: return static_cast<int>(p.memPitch);
    case cudaDevAttrMaxRegistersPerBlock: return p.regsPerBlock;
    case cudaDevAttrClockRate: return 1'590'000;
    case cudaDevAttrTextureAlignment: return static_cast<int>(p.textureAlignment);
    case cudaDevAttrGpuOverlap: return 1;
    case cudaDevAttrMultiProcessorCount: return p.multiProcessorCount;
    case cudaDevAttrCanMapHostMemory: return p.canMapHostMemory;
    case cudaDevAttrConcurrentKernels: return p.concurrentKernels;
    case cudaDevAttrMemoryClockRate: return 5'001'000;
    case cudaDevAttrGlobalMemoryBusWidth: return p.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return p.l2CacheSize;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return p.maxThreadsPerMultiProcessor;
    case cudaDevAttrAsyncEngineCount: return p.asyncEngineCount;
    case cudaDevAttrUnifiedAddressing: return p.unifiedAddressing;
    case cudaDevAttrTexturePitchAlignment: return static_cast<int>(p.texturePitchAlignment);
    case cudaDevAttrComputeCapabilityMajor: return p.major;
    case cudaDevAttrComputeCapabilityMinor: return p.minor;
    case cudaDevAttrStreamPrioritiesSupported: return p.streamPrioritiesSupported;
    case cudaDevAttrGlobalL1CacheSupported: return p.globalL1CacheSupported;
    case cudaDevAttrLocalL1CacheSupported: return p.localL1CacheSupported;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return static_cast<int>(p.sharedMemPerMultiprocessor);
    case cudaDevAttrMaxRegistersPerMultiprocessor: return p.regsPerMultiprocessor;
    case cudaDevAttrManagedMemory: return p.managedMemory;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 32;
    case cudaDevAttrConcurrentManagedAccess: return p.concurrentManagedAccess;
    case cudaDevAttrComputePreemptionSupported: return p.computePreemptionSupported;
    case cudaDevAttrCanUseHostPointerForRegisteredMem: return p.canUseHostPointerForRegisteredMem;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return static_cast<int>(p.sharedMemPerBlockOptin);
    case cudaDevAttrHostRegisterSupported: return p.hostRegisterSupported;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return p.maxBlocksPerMultiProcessor;
    case cudaDevAttrMemoryPoolsSupported: return p.memoryPoolsSupported;
    default: return 0;
  }
}

}  // namespace warpscope::simulator::runtime
