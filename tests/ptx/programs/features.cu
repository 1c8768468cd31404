// Makes the compiler use as much of PTX's syntax as it can. It is never run.
#include <cuda_fp16.h>
#include <mma.h>

struct __attribute__((packed)) Packed {
  char tag;
  int* pointer;
};

struct Shape {
  __device__ virtual int sides() { return 0; }
};

struct Square : Shape {
  __device__ int sides() override { return 4; }
};

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ int table[4] = {1, -2, 3};
__device__ Packed packed = {1, &table[2]};
__device__ const char* words[] = {"one", "two"};
__device__ int (*function)(int) = fibonacci;
__constant__ double scale = -2.5;
__managed__ int calls = 7;
extern __shared__ float dynamic[];

template <int size>
__global__ void __launch_bounds__(128, 2) everything(int* numbers, half* halves, cudaTextureObject_t texture) {
  __shared__ int tile[size];
  tile[threadIdx.x] = __shfl_down_sync(~0U, *packed.pointer, 1) + warpSize + calls++;
  __syncthreads();
  Shape* shape = numbers[0] ? new Shape : new Square;
  printf("%s %d\n", words[numbers[1]], shape->sides() + function(tile[1]));
  assert(numbers[2]);
  halves[0] = hexp(halves[1]) + __float2half(tex2D<float>(texture, 1, 2) * scale);

  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  store_matrix_sync(dynamic, sum, 16, mem_row_major);
}

template __global__ void everything<32>(int*, half*, cudaTextureObject_t);
