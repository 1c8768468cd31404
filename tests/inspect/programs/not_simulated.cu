// What the simulator lacks. The twins have the same code, and never reach it.
#include <mma.h>

#include "cases.cuh"

__global__ void sample(cudaTextureObject_t texture, float* out, bool reached) {
  if (reached) *out = tex1Dfetch<float>(texture, 0);  // texture_fetch
}

template <bool wrong>
bool texture_fetch() {
  sample<<<1, 1>>>(0, filled(1, 0.0f), wrong);
  return true;
}

__global__ void store_zeros(float* out, bool reached) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  if (reached) store_matrix_sync(out, sum, 16, mem_row_major);  // tensor_cores
}

template <bool wrong>
bool tensor_cores() {
  store_zeros<<<1, 32>>>(filled(256, 0.0f), wrong);
  return true;
}

int main(int count, char** words) { return run_case(count, words, {TWINS(texture_fetch), TWINS(tensor_cores)}); }
