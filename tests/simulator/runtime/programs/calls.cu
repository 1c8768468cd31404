// Right uses of each part of the runtime. Every check holds with NVIDIA's own runtime too.

#include <cuda_profiler_api.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

#include "checks.cuh"

constexpr int n = 100;
constexpr size_t bytes = n * sizeof(int);

__device__ int table[4] = {1, 2, 3, 4};
__device__ int* into_table = table + 2;
__constant__ int factor = 5;
__managed__ int tally = 7;

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }

__global__ void use_variables() {
  table[0] = *into_table * factor;
  ++tally;
}

struct Padded {
  char small;
  double large;
};

__global__ void mixed_arguments(char a, Padded b, short c, double* sum) { *sum = a + b.small + b.large + c; }

__global__ void number_cells(cudaPitchedPtr array) {
  char* const row = static_cast<char*>(array.ptr) + (threadIdx.z * array.ysize + threadIdx.y) * array.pitch;
  row[threadIdx.x] = threadIdx.z * 25 + threadIdx.y * 5 + threadIdx.x;
}

__global__ void __launch_bounds__(256) reverse_through_shared(int* values, int last) {
  __shared__ int fixed[256];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = dynamic[last - threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = fixed[n - 1 - threadIdx.x] + dynamic[last - (n - 1 - threadIdx.x)];
}

__global__ void greet(int number) { printf("kernel %d\n", number); }

std::vector<int> counting(int first = 0) {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::vector<int> download(const int* values) {
  std::vector<int> copy(n);
  OK(cudaMemcpy(copy.data(), values, bytes, cudaMemcpyDefault));
  return copy;
}

int* upload(const std::vector<int>& values) {
  int* copy = nullptr;
  OK(cudaMalloc(&copy, bytes));
  OK(cudaMemcpy(copy, values.data(), bytes, cudaMemcpyHostToDevice));
  return copy;
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void plain_memory() {
  int* const first = upload(counting());
  int* const second = upload(counting(500));
  CHECK(reinterpret_cast<size_t>(first) % 256 == 0);
  CHECK(type_of(first + 1) == cudaMemoryTypeDevice && type_of(&failed_checks) == cudaMemoryTypeUnregistered);
  OK(cudaMemcpy(second + 1, first + 7, 2 * sizeof(int), cudaMemcpyDeviceToDevice));
  OK(cudaMemcpyPeer(second + 3, 0, first + 50, 0, sizeof(int)));
  OK(cudaMemset(second + 4, 0x101, sizeof(int)));
  std::vector<int> expected = counting(500);
  std::copy_n(std::vector{7, 8, 50, 0x01010101}.begin(), 4, expected.begin() + 1);
  CHECK(download(second) == expected);
  CHECK(download(expected.data()) == expected);
  OK(cudaFree(first));
  OK(cudaFree(second));

  void* nothing = &nothing;
  OK(cudaMalloc(&nothing, 0));
  CHECK(nothing == nullptr);
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  OK(cudaMemset(nullptr, 0, 0));
  OK(cudaFree(nullptr));

  size_t free_bytes = 0;
  size_t total_bytes = 0;
  OK(cudaMemGetInfo(&free_bytes, &total_bytes));
  CHECK(free_bytes > 0 && free_bytes <= total_bytes);
}

void pitched_memory() {
  char* rows = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&rows, &pitch, 5, 3));
  CHECK(pitch == 512);
  OK(cudaMemset2D(rows, pitch, '.', 5, 3));
  OK(cudaMemcpy2D(rows + pitch + 1, pitch, "ab_cd_", 3, 2, 2, cudaMemcpyHostToDevice));
  OK(cudaMemset2DAsync(rows + 4, pitch, '|', 1, 2));
  char text[16]{};
  OK(cudaMemcpy2DAsync(text, 5, rows, pitch, 5, 3, cudaMemcpyDeviceToHost));
  OK(cudaDeviceSynchronize());
  CHECK(std::string(text) == "....|.ab.|.cd..");

  cudaPitchedPtr cube{};
  OK(cudaMalloc3D(&cube, {5, 5, 4}));
  number_cells<<<1, dim3(5, 5, 4)>>>(cube);
  OK(cudaMemset3D(cube, 127, {2, 3, 2}));
  char corner[8]{};
  cudaMemcpy3DParms copy{};
  copy.srcPtr = cube;
  copy.srcPos = {1, 2, 1};
  copy.dstPtr = {corner, 2, 2, 2};
  copy.extent = {2, 2, 2};
  copy.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3D(&copy));
  CHECK(std::vector<int>(corner, corner + 8) == std::vector{127, 37, 41, 42, 61, 62, 66, 67});
}

void host_memory() {
  int* pinned = nullptr;
  int* mapped = nullptr;
  OK(cudaHostAlloc(&pinned, bytes, cudaHostAllocMapped));
  std::iota(pinned, pinned + n, 0);
  OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  add<<<1, n>>>(mapped, 3);
  OK(cudaDeviceSynchronize());
  CHECK(std::vector(pinned, pinned + n) == counting(3) && type_of(pinned) == cudaMemoryTypeHost);
  unsigned flags = 0;
  OK(cudaHostGetFlags(&flags, pinned));
  CHECK(flags == cudaHostAllocMapped);

  std::vector<int> ordinary = counting();
  OK(cudaHostRegister(ordinary.data(), bytes, cudaHostRegisterDefault));
  OK(cudaHostGetDevicePointer(&mapped, ordinary.data() + 1, 0));
  add<<<1, n>>>(mapped - 1, 4);
  OK(cudaMemcpyAsync(pinned, ordinary.data(), bytes, cudaMemcpyHostToHost));
  OK(cudaDeviceSynchronize());
  CHECK(pinned[n - 1] == n + 3 && type_of(ordinary.data()) == cudaMemoryTypeHost);
  OK(cudaHostUnregister(ordinary.data()));
  CHECK(download(upload(ordinary)) == counting(4) && type_of(ordinary.data()) == cudaMemoryTypeUnregistered);
  OK(cudaFreeHost(pinned));
}

void managed_memory() {
  int* values = nullptr;
  OK(cudaMallocManaged(&values, bytes));
  std::iota(values, values + n, 0);
  const cudaMemLocation card{cudaMemLocationTypeDevice, 0};
  OK(cudaMemAdvise(values, bytes, cudaMemAdviseSetPreferredLocation, card));
  OK(cudaMemPrefetchAsync(values, bytes, card, 0));
  OK(cudaStreamAttachMemAsync(cudaStreamPerThread, values));
  add<<<1, n, 0, cudaStreamPerThread>>>(values, 2);
  OK(cudaDeviceSynchronize());
  CHECK(std::vector(values, values + n) == counting(2) && type_of(values) == cudaMemoryTypeManaged);
  OK(cudaFree(values));
}

void stream_ordered_memory() {
  cudaMemPool_t pool = nullptr;
  unsigned long long kept = 1 << 20;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  int* values = nullptr;
  std::vector<int> result(n);
  OK(cudaMallocAsync(&values, bytes, stream));
  OK(cudaMemsetAsync(values, 0, bytes, stream));
  add<<<1, n, 0, stream>>>(values, 9);
  OK(cudaMemcpyAsync(result.data(), values, bytes, cudaMemcpyDeviceToHost, stream));
  OK(cudaFreeAsync(values, stream));
  OK(cudaStreamSynchronize(stream));
  CHECK(result == std::vector(n, 9));
}

void symbols() {
  CHECK(tally == 7);
  const int ten = 10;
  OK(cudaMemcpyToSymbol(table, &ten, sizeof ten, 2 * sizeof(int)));
  use_variables<<<1, 1>>>();
  std::vector<int> values(4);
  OK(cudaMemcpyFromSymbol(values.data(), table, sizeof table));
  CHECK(values == std::vector{50, 2, 10, 4} && tally == 8);

  OK(cudaMemcpyToSymbolAsync(factor, &ten, sizeof ten));
  OK(cudaMemcpyToSymbol(tally, &ten, sizeof ten));
  use_variables<<<1, 1>>>();
  int* address = nullptr;
  size_t size = 0;
  OK(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), table));
  OK(cudaGetSymbolSize(&size, table));
  add<<<1, 4>>>(address, 1);
  OK(cudaMemcpy(values.data(), address, size, cudaMemcpyDeviceToHost));
  CHECK(values == std::vector{101, 3, 11, 5} && tally == 11);
}

void launches() {
  double* sum = nullptr;
  OK(cudaMallocManaged(&sum, sizeof *sum));
  mixed_arguments<<<1, 1>>>(1, {2, 0.5}, 300, sum);
  OK(cudaDeviceSynchronize());
  CHECK(*sum == 303.5);

  int* values = upload(counting());
  int amount = 1;
  void* arguments[]{&values, &amount};
  OK(cudaLaunchKernel(add, 1, n, arguments));
  const cudaLaunchConfig_t configuration{1, n};
  OK(cudaLaunchKernelEx(&configuration, add, values, 10));
  add<<<1, n>>>(values, [&] {
    add<<<1, 1>>>(values, 0);
    return 100;
  }());
  CHECK(download(values) == counting(111));
}

void kernel_attributes() {
  cudaFuncAttributes attributes{};
  OK(cudaFuncGetAttributes(&attributes, reverse_through_shared));
  CHECK(attributes.ptxVersion == 75 && attributes.maxThreadsPerBlock == 256 && attributes.sharedSizeBytes == 1024);
  CHECK(attributes.maxDynamicSharedSizeBytes == 47 << 10);

  constexpr int shared_bytes = 60 << 10;
  OK(cudaFuncSetAttribute(reverse_through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  OK(cudaFuncSetCacheConfig(reverse_through_shared, cudaFuncCachePreferShared));
  int* const values = upload(counting());
  reverse_through_shared<<<1, n, shared_bytes>>>(values, shared_bytes / 4 - 1);
  CHECK(download(values)[0] == 2 * (n - 1));

  cudaDeviceProp card{};
  OK(cudaGetDeviceProperties(&card, 0));
  int blocks = 0;
  int threads = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
  CHECK(blocks == card.maxThreadsPerMultiProcessor / 256);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 32, 30 << 10));
  CHECK(blocks == card.sharedMemPerMultiprocessor / ((30 << 10) + card.reservedSharedMemPerBlock));
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add));
  CHECK(blocks * threads == card.multiProcessorCount * card.maxThreadsPerMultiProcessor);
}

void device() {
  int count = 0;
  int value = -1;
  OK(cudaGetDeviceCount(&count));
  OK(cudaSetDevice(0));
  OK(cudaGetDevice(&value));
  CHECK(count >= 1 && value == 0);
  cudaDeviceProp card{};
  OK(cudaGetDeviceProperties(&card, 0));
  CHECK(card.warpSize == 32 && card.maxThreadsPerBlock == 1024 && card.major * 10 + card.minor >= 75);
  for (const auto& [attribute, expected] :
       std::map<cudaDeviceAttr, size_t>{{cudaDevAttrMultiProcessorCount, card.multiProcessorCount},
                                        {cudaDevAttrComputeCapabilityMinor, card.minor},
                                        {cudaDevAttrMaxGridDimY, 65535},
                                        {cudaDevAttrMaxBlockDimZ, 64},
                                        {cudaDevAttrMaxSharedMemoryPerBlock, 48 << 10},
                                        {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.sharedMemPerBlockOptin}}) {
    OK(cudaDeviceGetAttribute(&value, attribute, 0));
    CHECK(value == expected);
  }
  OK(cudaRuntimeGetVersion(&value));
  CHECK(value / 1000 == 13);

  size_t limit = 0;
  unsigned flags = 0;
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  OK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  OK(cudaGetDeviceFlags(&flags));
  CHECK(limit == 2048 && flags == (cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  OK(cudaProfilerStart());
  OK(cudaProfilerStop());
  CHECK(std::string(cudaGetErrorName(cudaErrorInvalidValue)) == "cudaErrorInvalidValue");
  CHECK(std::string(cudaGetErrorString(cudaErrorMemoryAllocation)) == "out of memory");
}

void streams_and_events() {
  int least = 1;
  int greatest = 1;
  int priority = 1;
  unsigned flags = 0;
  cudaStream_t stream = nullptr;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  OK(cudaStreamGetPriority(stream, &priority));
  OK(cudaStreamGetFlags(stream, &flags));
  CHECK(least == 0 && greatest < 0 && priority == greatest && flags == cudaStreamNonBlocking);

  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
  OK(cudaEventQuery(start));
  int* values = nullptr;
  OK(cudaMallocHost(&values, sizeof *values));
  *values = 1;
  OK(cudaEventRecord(start, stream));
  add<<<1, 1, 0, stream>>>(values, 1);
  OK(cudaLaunchHostFunc(stream, [](void* value) { *static_cast<int*>(value) *= 10; }, values));
  add<<<1, 1, 0, stream>>>(values, 3);
  const auto negate = [](cudaStream_t, cudaError_t error, void* value) { *static_cast<int*>(value) *= error - 1; };
  OK(cudaStreamAddCallback(stream, negate, values, 0));
  OK(cudaEventRecord(stop, stream));
  OK(cudaEventSynchronize(stop));
  CHECK(*values == -23);
  OK(cudaStreamQuery(stream));
  float milliseconds = -1;
  OK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(milliseconds >= 0);
  OK(cudaEventDestroy(start));
  OK(cudaStreamDestroy(stream));
}

void host_threads() {
  std::atomic<int> right = 0;
  std::vector<std::thread> threads;
  for (int amount = 1; amount <= 4; ++amount) {
    threads.emplace_back([amount, &right] {
      int* const values = upload(counting());
      for (int i = 0; i < 50; ++i) add<<<1, n, 0, cudaStreamPerThread>>>(values, amount);
      right += download(values) == counting(50 * amount) && cudaFree(values) == cudaSuccess;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 4);
}

void reset() {
  const int ten = 10;
  int value = 0;
  tally = 20;
  OK(cudaMemcpyToSymbol(factor, &ten, sizeof ten));
  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&value, factor, sizeof value));
  use_variables<<<1, 1>>>();
  OK(cudaDeviceSynchronize());
  CHECK(value == 5 && tally == 21);
}

void printing() {
  greet<<<1, 1>>>(1);
  std::puts("before the wait");
  OK(cudaDeviceSynchronize());
  std::puts("after the wait");
  greet<<<1, 1>>>(2);
}

// Its destructor runs after the runtime has done what it does at exit.
struct Farewell {
  bool is_due = false;
  ~Farewell() {
    if (is_due) greet<<<1, 1>>>(3);
  }
} farewell;

void printing_at_exit() { farewell.is_due = true; }

void many_launches() {
  int* const values = upload(counting());
  for (int i = 0; i < 100'000; ++i) add<<<1, 1>>>(values, 1);
  CHECK(download(values)[0] == 100'000);
}

struct Node {
  Node* next;
};

__global__ void count_nodes(const Node* node) {
  for (tally = 0; node != nullptr; node = node->next) ++tally;
}

void many_allocations() {
  Node* head = nullptr;
  for (int i = 0; i < 70'000; ++i) {
    Node* const next = head;
    OK(cudaMallocManaged(&head, sizeof *head));
    head->next = next;
  }
  count_nodes<<<1, 1>>>(head);
  OK(cudaDeviceSynchronize());
  CHECK(tally == 70'000);
  while (head != nullptr) OK(cudaFree(std::exchange(head, head->next)));
}

void null_stream() {
  int* const values = upload(counting());
  add<<<1, n>>>(values, 1);
  OK(cudaStreamSynchronize(nullptr));
  CHECK(download(values) == counting(1));
}

int main(int count, char** arguments) {
  return run_cases(count, arguments,
                   {CASE(plain_memory), CASE(pitched_memory), CASE(host_memory), CASE(managed_memory),
                    CASE(stream_ordered_memory), CASE(symbols), CASE(launches), CASE(kernel_attributes), CASE(device),
                    CASE(streams_and_events), CASE(host_threads), CASE(reset), CASE(printing), CASE(printing_at_exit),
                    CASE(many_launches), CASE(many_allocations), CASE(null_stream)});
}
