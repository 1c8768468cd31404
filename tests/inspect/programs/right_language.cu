// Right uses of C++ in kernels, which a check for addresses or unset values could mistake.
#include <cuda_fp16.h>

#include "cases.cuh"

struct alignas(16) Particle {
  char kind;
  double mass;
};

__global__ void make_particles(Particle* particles) {
  particles[threadIdx.x].kind = 1;
  particles[threadIdx.x].mass = threadIdx.x;
}

__global__ void reverse_particles(Particle* particles) {
  __shared__ Particle tile[32];
  tile[threadIdx.x] = particles[threadIdx.x];
  __syncthreads();
  particles[threadIdx.x] = tile[31 - threadIdx.x];
}

bool padded_structures() {
  Particle* particles;
  cudaMalloc(&particles, 32 * sizeof(Particle));
  make_particles<<<1, 32>>>(particles);
  reverse_particles<<<1, 32>>>(particles);
  return element(particles).mass == 31 && element(particles).kind == 1;
}

struct Flags {
  unsigned low : 4, unused : 8, high : 4;
};

__global__ void set_fields(int* out) {
  __shared__ Flags flags[32];
  flags[threadIdx.x].low = 3;
  flags[threadIdx.x].high = threadIdx.x % 16;
  __syncthreads();
  out[threadIdx.x] = flags[31 - threadIdx.x].low + flags[31 - threadIdx.x].high;
}

bool bit_fields() {
  int* out = filled(32, 0);
  set_fields<<<1, 32>>>(out);
  return holds(out, 32, [](int i) { return 3 + (31 - i) % 16; });
}

// The threads past `n` load and add values that were never written, and then drop them.
__global__ void add_neighbours(const float* in, float* out, int n) {
  __shared__ float tile[65];
  const int t = threadIdx.x;
  if (t <= n) tile[t] = in[t];
  __syncthreads();
  const float sum = tile[t] + tile[t + 1];
  __syncthreads();
  tile[t] = sum;
  __syncthreads();
  out[t] = t < n ? tile[t] : 0;
}

bool unset_and_dropped() {
  float* out = filled(64, 1.0f);
  add_neighbours<<<1, 64>>>(filled(41, 1.0f), out, 40);
  return holds(out, 64, [](int i) { return i < 40 ? 2 : 0; });
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// Each call reads its caller's array.
__device__ __noinline__ int descend(const int* above, int depth) {
  int here[2] = {above[0] + 1, above[1] + 2};
  return depth == 0 ? here[above[0] % 2] : descend(here, depth - 1) + here[0] - above[0];
}

__global__ void recurse(int* out) {
  const int start[2] = {0, 0};
  out[threadIdx.x] = fibonacci(threadIdx.x) + descend(start, threadIdx.x % 2 * 2);
}

bool recursion() {
  int* out = filled(13, 0);
  recurse<<<1, 13>>>(out);
  return element(out, 12) == 144 + 1 && element(out, 11) == 89 + 5;
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
  int side;
};

struct Point : Shape {
  __device__ int area() const override { return 0; }
};

__global__ void make_shapes(Shape** shapes) {
  shapes[threadIdx.x] = threadIdx.x % 2 == 0 ? static_cast<Shape*>(new Square(threadIdx.x)) : new Point;
}

__global__ void measure_shapes(Shape** shapes, int* areas) {
  areas[threadIdx.x] = shapes[threadIdx.x]->area();
  delete shapes[threadIdx.x];
}

bool virtual_functions() {
  Shape** shapes = filled<Shape*>(40, nullptr);
  int* areas = filled(40, -1);
  make_shapes<<<1, 40>>>(shapes);
  measure_shapes<<<1, 40>>>(shapes, areas);
  return holds(areas, 40, [](int i) { return i % 2 == 0 ? i * i : 0; });
}

__device__ int twice(int x) { return 2 * x; }
__device__ int negative(int x) { return -x; }
__device__ int (*operations[2])(int) = {twice, negative};

__global__ void apply(int* values) { values[threadIdx.x] = operations[threadIdx.x % 2](values[threadIdx.x]); }

bool function_pointers() {
  int* values = counting(32);
  apply<<<1, 32>>>(values);
  return holds(values, 32, [](int i) { return i % 2 == 0 ? 2 * i : -i; });
}

// Later threads may be given memory that earlier ones freed.
__global__ void sum_on_heap(int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int n = 1 + i % 7;
  int* list = static_cast<int*>(malloc(n * sizeof(int)));
  memset(list, 0, n * sizeof(int));
  list[n - 1] = i;
  for (int k = 0; k < n; ++k) out[i] += list[k];
  free(list);
}

bool device_malloc() {
  int* out = filled(512, 0);
  sum_on_heap<<<8, 64>>>(out);
  return holds(out, 512, [](int i) { return i; });
}

#define PRINT_FORMATS                                                                                           \
  printf("%d %5u %-4x| %lld %c %s %.2f %10.3e %g %% %03hd %lu\n", -7, 7U, 255, -(1LL << 40), 'w', "text", 1.5f, \
         12345.678, 0.1, short{5}, 1UL << 33)

__global__ void print_formats() { PRINT_FORMATS; }

// Prints the same line from a kernel and from the host.
bool formats() {
  print_formats<<<1, 1>>>();
  cudaDeviceSynchronize();
  PRINT_FORMATS;
  return true;
}

__global__ void compute_in_halves(float* values, half* sum) {
  const half x = __float2half(values[threadIdx.x]);
  const half2 pair = __hfma2(__halves2half2(x, -x), __float2half2_rn(2), __float2half2_rn(1));
  values[threadIdx.x] = __half2float(__hmax(pair.x, pair.y) + hsqrt(x * x));
  atomicAdd(sum, __float2half(1));
}

bool halves() {
  float* values = counting<float>(32);
  half* sum = filled(2, half(0));
  compute_in_halves<<<1, 32>>>(values, sum);
  return holds(values, 32, [](int i) { return 3 * i + 1; }) && __half2float(element(sum)) == 32;
}

int main(int count, char** words) {
  return run_case(count, words,
                  {CASE(padded_structures), CASE(bit_fields), CASE(unset_and_dropped), CASE(recursion),
                   CASE(virtual_functions), CASE(function_pointers), CASE(device_malloc), CASE(formats), CASE(halves)});
}
