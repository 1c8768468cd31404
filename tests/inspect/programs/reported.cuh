#pragma once

__global__ void zero(int* numbers) { numbers[threadIdx.x] = 0; }  // zero

inline void clear(int* numbers) {
  zero<<<1, 64>>>(numbers);  // header launch
}
