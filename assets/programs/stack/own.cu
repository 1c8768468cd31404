// Warpscope calls this. The code above is for short stacks, so a deeper one is
// sorted in the plainest way.
__global__ void sort_deep(const float* in, float* out, size_t pixels,
                          int depth) {
  const size_t p = blockIdx.x * blockDim.x + threadIdx.x;
  for (int z = 0; z < depth && p < pixels; ++z) {
    const float value = in[z * pixels + p];
    int place = z;
    for (; place > 0 && out[(place - 1) * pixels + p] > value; --place)
      out[place * pixels + p] = out[(place - 1) * pixels + p];
    out[place * pixels + p] = value;
  }
}

constexpr int most_frames = 16, most_blocks = 512, block_threads = 256;
__device__ float work_array[most_frames * most_blocks * block_threads];

void launch_sort_stack(const float* in, float* out, int width, int height,
                       int depth) {
  const size_t pixels = size_t(width) * height;
  const int blocks = (pixels + block_threads - 1) / block_threads;
  if (depth > most_frames) {
    sort_deep<<<blocks, block_threads>>>(in, out, pixels, depth);
    return;
  }
  void* work = nullptr;
  cudaGetSymbolAddress(&work, work_array);
  sort_frames(in, out, pixels, pixels, depth, false, static_cast<float*>(work),
              min(blocks, most_blocks), block_threads);
}
