// Thrust and CUB copy padding, read slots that they never filled and let idle threads share a spare one. With no
// argument this runs algorithms that do each. With one, it uses CUB's storage twice with no barrier between.
#include <thrust/device_vector.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>

#include <cub/block/block_exchange.cuh>
#include <cub/device/device_run_length_encode.cuh>

constexpr int n = 5003;

struct Padded {
  char tag;
  double key;
  short count;

  __host__ __device__ bool operator<(const Padded& other) const { return key < other.key; }
};

__global__ void make(Padded* items, int* thirds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  items[i].tag = 'a';
  items[i].key = i * 7919 % n;
  items[i].count = 1;
  thirds[i] = i / 3;
}

__global__ void exchange_twice(int* out) {
  using Exchange = cub::BlockExchange<int, 64, 2>;
  __shared__ Exchange::TempStorage storage;
  int items[2] = {out[threadIdx.x], 1};
  Exchange(storage).BlockedToStriped(items, items);  // first use
  Exchange(storage).BlockedToStriped(items, items);  // second use
  out[threadIdx.x] = items[0] + items[1];
}

int main(int count, char**) {
  thrust::device_vector<int> thirds(n), starts(n), lengths(n), runs(1);
  if (count > 1) {
    exchange_twice<<<1, 64>>>(thirds.data().get());
    return 0;
  }
  Padded* unset = nullptr;
  cudaMalloc(&unset, n * sizeof(Padded));
  const thrust::device_ptr<Padded> items(unset);
  make<<<n / 128 + 1, 128>>>(unset, thirds.data().get());
  thrust::stable_sort(items, items + n);

  const auto common_end =
      thrust::set_intersection(thirds.begin(), thirds.end(), thirds.begin() + 3, thirds.end(), starts.begin());

  thrust::device_vector<char> scratch(1 << 20);
  size_t bytes = scratch.size();
  cub::DeviceRunLengthEncode::NonTrivialRuns(scratch.data().get(), bytes, thirds.data().get(), starts.data().get(),
                                             lengths.data().get(), runs.data().get(), n);
  return !(Padded(items[n - 1]).key == n - 1 && common_end - starts.begin() == n - 3 && runs[0] == n / 3 + 1);
}
