// Cooperative groups, CUB and Thrust, used rightly and wrongly.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "cases.cuh"

namespace cg = cooperative_groups;

__global__ void use_tiles(int* values) {
  __shared__ cg::block_tile_memory<128> scratch;
  const cg::thread_block block = cg::this_thread_block(scratch);
  const auto tile = cg::tiled_partition<8>(block);
  const auto two_warps = cg::tiled_partition<64>(block);
  const int t = block.thread_rank();
  const int next = values[t - tile.thread_rank() + (t + 1) % 8];
  tile.sync();
  values[t] = tile.shfl(next, 0) + cg::inclusive_scan(tile, 1) + cg::reduce(two_warps, 1, cg::plus<int>());
}

bool tiles() {
  int* values = counting(128);
  use_tiles<<<1, 128>>>(values);
  return holds(values, 128, [](int i) { return (i / 8 * 8 + 1) + (i % 8 + 1) + 64; });
}

// One thread of those that are together takes tickets for them all.
__global__ void take_tickets(int* next, int* taken) {
  if (threadIdx.x % 3 != 0) return;
  const cg::coalesced_group group = cg::coalesced_threads();
  int first;
  if (group.thread_rank() == 0) first = atomicAdd(next, group.size());
  taken[group.shfl(first, 0) + group.thread_rank()] += 1;
}

bool coalesced_groups() {
  int* taken = filled(64, 0);
  take_tickets<<<2, 96>>>(filled(1, 0), taken);
  return holds(taken, 64, [](int) { return 1; });
}

__global__ void use_cub(int* values, int* totals, int valid) {
  using Reduce = cub::BlockReduce<int, 128>;
  using Scan = cub::BlockScan<int, 128>;
  __shared__ union {
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
  } storage;
  int& value = values[blockIdx.x * 128 + threadIdx.x];
  const int total = Reduce(storage.reduce).Sum(value, valid);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
  __syncthreads();
  Scan(storage.scan).ExclusiveSum(value, value);
}

bool block_reduce_and_scan() {
  int* values = filled(256, 1);
  int* totals = filled(2, 0);
  use_cub<<<2, 128>>>(values, totals, 70);
  return holds(values, 256, [](int i) { return i % 128; }) && element(totals, 1) == 70;
}

struct IsOdd {
  __device__ bool operator()(int x) const { return x % 2 == 1; }
};

// It is long enough to take many blocks, and its last tile is not full.
bool thrust_algorithms() {
  constexpr int n = 30'002;
  std::vector<int> shuffled(n);
  for (int i = 0; i < n; ++i) shuffled[i] = i * 7919 % n;
  int* values = on_device(shuffled);
  int* odd = filled(n / 2, 0);
  thrust::sort(thrust::device, values, values + n);
  thrust::copy_if(thrust::device, values, values + n, odd, IsOdd{});
  thrust::inclusive_scan(thrust::device, odd, odd + n / 2, odd);
  return holds(odd, n / 2, [](int i) { return (i + 1) * (i + 1); }) &&
         thrust::reduce(thrust::device, values, values + n) == n / 2 * (n - 1);
}

template <bool wrong>
bool fault_in_thrust() {
  int* numbers;
  cudaMalloc(&numbers, 100 * sizeof(int));                                  // fault_in_thrust: array
  thrust::fill(thrust::device, numbers, numbers + (wrong ? 101 : 100), 7);  // fault_in_thrust
  return element(numbers, 99) == 7;
}

struct Mark {
  int* marks;
  __device__ void operator()(int index) const {
    marks[index] = 1;  // fault_in_functor
  }
};

template <bool wrong>
bool fault_in_functor() {
  int* marks;
  cudaMalloc(&marks, (wrong ? 99 : 100) * sizeof(int));  // fault_in_functor: array
  const int* indices = counting(100);
  thrust::for_each(thrust::device, indices, indices + 100, Mark{marks});
  return element(marks, 98) == 1;
}

int main(int count, char** words) {
  return run_case(count, words,
                  {CASE(tiles), CASE(coalesced_groups), CASE(block_reduce_and_scan), CASE(thrust_algorithms),
                   TWINS(fault_in_thrust), TWINS(fault_in_functor)});
}
