#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/transform.h>

int main() {
  int* d_values = nullptr;
  cudaMalloc(&d_values, 64 * sizeof(int));
  thrust::fill(thrust::device, d_values,  // works
               d_values + 64, 3);
  thrust::transform(thrust::device, d_values, d_values, d_values, thrust::negate<int>());  // idle
  // thrust::sort(thrust::device, d_values, d_values + 64);
  cudaFree(d_values);
}
