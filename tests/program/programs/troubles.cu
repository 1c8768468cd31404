// Goes wrong in the way that `trouble` chooses. None of its kernels can harm a card.

#include <cstdio>
#include <cstdlib>

constexpr int trouble = 0;  // 1 crashes, 2 hangs, and 3 floods its output

__global__ void count_up(int* values) { values[threadIdx.x] = threadIdx.x; }

int main() {
  int* d_values = nullptr;
  cudaMalloc(&d_values, 32 * sizeof(int));
  count_up<<<1, 32>>>(d_values);
  if (trouble == 1) std::abort();
  for (volatile int spin = trouble; spin == 2;) {
  }
  while (trouble == 3) std::puts("more and more and more");
}
