// Launches and faults whose lines, names and counts the report must get right. The first argument chooses.
#include <string>

#include "reported.cuh"

__global__ void fill(int* numbers) { numbers[threadIdx.x] = 1; }  // fill

template <int stride>
__global__ void spread(int* numbers) {
  __shared__ int slots[32 * stride];
  slots[threadIdx.x * stride] = 1;  // conflict
  __syncthreads();
  numbers[threadIdx.x * stride] = slots[0];  // stride
}

int main(int, char** words) {
  const std::string name = words[1];
  int* d_numbers = nullptr;
  cudaMalloc(&d_numbers, 1024 * sizeof(int));  // named
  if (name == "lines") {
    fill<<<1, 32>>>(d_numbers);                 // plain launch
    spread<32><<<dim3(1, 1), 32>>>(d_numbers);  // template launch
    clear(d_numbers);
  }
  if (name == "many") {
    for (int i = 0; i < 3000; ++i) fill<<<1, 32>>>(d_numbers);
  }
  if (name == "repeat") {
    for (int i = 0; i < 3; ++i) fill<<<1, 2>>>(d_numbers + 1023);
    fill<<<1, 2>>>(d_numbers + 1023);
  }
  if (name == "unnamed") {
    int** place = &d_numbers;
    cudaMalloc(place, sizeof(int));  // unnamed
    fill<<<1, 2>>>(d_numbers);
  }
  return cudaDeviceSynchronize();
}
