// Kernels that cannot reach their ends.
#include <cassert>

#include "cases.cuh"

template <bool wrong>
__global__ void hand_over(int* out) {
  __shared__ int tile[32];
  const int t = threadIdx.x;
  if (t < 32) {
    tile[t] = t;
    if (wrong) __syncthreads();  // barrier_in_a_branch: first
  }
  if (!wrong) __syncthreads();
  out[t] = t;
  __syncthreads();  // barrier_in_a_branch: second
  out[t] = tile[t % 32];
}

template <bool wrong>
bool barrier_in_a_branch() {
  int* out = filled(64, 0);
  hand_over<wrong><<<1, 64>>>(out);
  return holds(out, 64, [](int i) { return i % 32; });
}

template <bool wrong>
__global__ void reduce(int* values) {
  const int t = threadIdx.x;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) {
      values[t] += values[t + half];
      if (wrong) __syncthreads();  // barrier_in_a_loop: first
    }
    if (!wrong) __syncthreads();
  }
  __syncthreads();  // barrier_in_a_loop: second
  if (t == 1) values[1] = values[0];
}

template <bool wrong>
bool barrier_in_a_loop() {
  int* values = filled(32, 1);
  reduce<wrong><<<1, 32>>>(values);
  return element(values, 1) == 32;
}

template <bool wrong>
__global__ void half_a_warp(int* values) {
  const int t = threadIdx.x;
  if (t < 16) {
    const int other = values[15 - t];
    __syncwarp(wrong ? 0xffffffff : 0xffff);  // warp_never_meets: first
    values[t] = other;
  }
  __syncthreads();  // warp_never_meets: second
  if (t >= 16) values[t] = values[t - 16];
}

template <bool wrong>
bool warp_never_meets() {
  int* values = counting(32);
  half_a_warp<wrong><<<1, 32>>>(values);
  return holds(values, 32, [](int i) { return 15 - i % 16; });
}

__global__ void check_below(const int* values, int limit) {
  assert(values[threadIdx.x] < limit);  // failed_assert
}

template <bool wrong>
bool failed_assert() {
  check_below<<<1, 64>>>(counting(64), wrong ? 63 : 64);
  return true;
}

__global__ void wait_for(volatile int* flag) {
  while (*flag == 0) continue;  // flag_never_set
}

template <bool wrong>
bool flag_never_set() {
  wait_for<<<1, 32>>>(filled(1, wrong ? 0 : 1));
  return true;
}

__global__ void count_steps(unsigned* value) {
  unsigned steps = 0;
  for (unsigned n = *value; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++steps;  // endless_loop
  *value = steps;
}

template <bool wrong>
bool endless_loop() {
  unsigned* value = filled(1, wrong ? 0U : 27U);
  count_steps<<<1, 1>>>(value);
  return element(value) == 111;
}

int main(int count, char** words) {
  return run_case(count, words,
                  {TWINS(barrier_in_a_branch), TWINS(barrier_in_a_loop), TWINS(warp_never_meets), TWINS(failed_assert),
                   TWINS(flag_never_set), TWINS(endless_loop)});
}
