// Calls that fail, with the errors that NVIDIA's own runtime gives. Each prints its line.

#include <cassert>
#include <thread>

#include "checks.cuh"

#define FAILS(error, ...) (std::printf("%d\n", __LINE__), CHECK((__VA_ARGS__) == error && cudaGetLastError() == error))
#define REFUSED(...) FAILS(cudaErrorInvalidValue, (__VA_ARGS__, cudaPeekAtLastError()))

__device__ int table[4];
__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void insist(bool holds) { assert(holds); }  // assert

char host[4096];

void launches() {
  REFUSED(nothing<<<256, 2048>>>());        // swapped
  REFUSED(nothing<<<1, 1025>>>());          // large block
  REFUSED(nothing<<<1, dim3(64, 32)>>>());  // large square
  REFUSED(nothing<<<1, dim3(1, 1, 65)>>>());
  REFUSED(nothing<<<1, 0>>>());
  REFUSED(nothing<<<100 / 256, 256>>>());  // empty grid
  REFUSED(nothing<<<dim3(1, 65536), 1>>>());
  REFUSED(nothing<<<1, 1, (48 << 10) + 1>>>());  // much shared
  REFUSED(bounded<<<1, 129>>>());                // bounded
  nothing<<<1, 1024, 48 << 10>>>();
  nothing<<<1, dim3(4, 4, 64)>>>();
  nothing<<<dim3(1, 65535), 1>>>();
  bounded<<<1, 128>>>();
  OK(cudaGetLastError());
}

void allocations() {
  char* device = nullptr;
  char* pinned = nullptr;
  void* none = host;
  OK(cudaMalloc(&device, 1000));
  OK(cudaMallocHost(&pinned, 1000));
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&none, size_t{1} << 42));
  CHECK(none == nullptr);
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&none, size_t{0} - 4));  // negative size
  FAILS(cudaErrorInvalidValue, cudaMalloc(static_cast<void**>(none), 4));
  FAILS(cudaErrorInvalidValue, cudaMallocManaged(&none, 4, 0));
  FAILS(cudaErrorInvalidValue, cudaHostAlloc(&none, 4, 64));
  FAILS(cudaErrorInvalidValue, cudaFree(host));
  FAILS(cudaErrorInvalidValue, cudaFree(device + 4));  // inside
  FAILS(cudaErrorInvalidValue, cudaFree(pinned));      // wrong free
  FAILS(cudaErrorInvalidValue, cudaFreeHost(device));
  FAILS(cudaErrorInvalidValue, cudaMemPrefetchAsync(device, 4, {cudaMemLocationTypeDevice, 0}, 0));
  OK(cudaFree(device));                            // first free
  FAILS(cudaErrorInvalidValue, cudaFree(device));  // second free

  FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(host));
  FAILS(cudaErrorInvalidValue, cudaHostGetDevicePointer(&none, host, 0));
  FAILS(cudaErrorInvalidValue, cudaHostRegister(pinned, 100, 0));
  OK(cudaHostRegister(host + 100, 100, 0));
  FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(host, 101, 0));
  OK(cudaHostUnregister(host + 100));
}

void copies() {
  char* device = nullptr;
  cudaMalloc(&device, 1000);  // allocated
  OK(cudaMemcpy(device, host, 1000, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(device, host, 1004, cudaMemcpyHostToDevice));  // past the end
  FAILS(cudaErrorInvalidValue, cudaMemcpy(host, device + 1, 1000, cudaMemcpyDeviceToHost));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));  // wrong direction
  FAILS(cudaErrorInvalidValue, cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, host, 4, static_cast<cudaMemcpyKind>(7)));
  OK(cudaMemcpy(device + 8, device, 4, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemset(device, 0, 1001));
  FAILS(cudaErrorInvalidValue, cudaMemset(host, 0, 4));

  OK(cudaMemcpy2D(device, 498, host, 4, 4, 3, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy2D(device, 499, host, 4, 4, 3, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 8, host, 16, 12, 2, cudaMemcpyHostToDevice));  // pitch
  FAILS(cudaErrorInvalidValue, cudaMemset2D(device, 8, 0, 12, 2));
  FAILS(cudaErrorInvalidValue, cudaMemset3D({device, 16, 16, 2}, 0, {16, 3, 2}));

  FAILS(cudaErrorInvalidValue, cudaMemcpyToSymbol(table, host, 8, 12));  // past the symbol
  FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("table", host, 4));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));  // symbol as pointer
}

void handles() {
  cudaEvent_t timed = nullptr;
  cudaEvent_t untimed = nullptr;
  cudaStream_t stream = nullptr;
  float milliseconds = 0;
  FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(timed));
  OK(cudaEventCreate(&timed));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, timed, timed));
  OK(cudaEventRecord(timed));
  OK(cudaEventRecord(untimed));
  OK(cudaDeviceSynchronize());
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, timed, untimed));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(stream));
  FAILS(cudaErrorInvalidValue, cudaStreamCreateWithFlags(&stream, 8));
  FAILS(cudaErrorInvalidDevice, cudaSetDevice(99));
  FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  const auto call_cuda = [](void*) {
    void* pointer = nullptr;
    FAILS(cudaErrorNotPermitted, cudaMalloc(&pointer, 4));
  };
  OK(cudaLaunchHostFunc(stream, call_cuda, nullptr));
  OK(cudaDeviceSynchronize());
}

void last_error() {
  cudaSetDevice(99);
  OK(cudaDeviceSynchronize());
  std::thread([] { OK(cudaGetLastError()); }).join();
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice && cudaGetLastError() == cudaErrorInvalidDevice);
  OK(cudaGetLastError());
}

void sticky_error() {
  void* pointer = nullptr;
  int device = 0;
  insist<<<1, 1>>>(false);
  OK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize() == cudaErrorAssert && cudaGetLastError() == cudaErrorAssert);
  OK(cudaGetLastError());
  OK(cudaGetDevice(&device));
  CHECK(cudaMalloc(&pointer, 4) == cudaErrorAssert && cudaGetLastError() == cudaErrorAssert);
  nothing<<<1, 1>>>();
  CHECK(cudaGetLastError() == cudaErrorAssert);
}

void many_failures() {
  for (int i = 0; i < 100'000; ++i) cudaFree(host);
}

int main(int count, char** arguments) {
  return run_cases(count, arguments,
                   {CASE(launches), CASE(allocations), CASE(copies), CASE(handles), CASE(last_error),
                    CASE(sticky_error), CASE(many_failures)});
}
