// Sorts each pixel's values through a stack of frames, in global memory.
//
// A thread inserts its pixel's values one by one into a column of a work array.
// The columns of a warp are interleaved, so lanes that are at the same place
// coalesce. A lane goes idle once its value has found its place.
//
// Pixel p of frame z is at `frames[z * frame_size + p]`. `out` gets each
// pixel's median, or else its sorted values in the same layout. NaN sorts last,
// and a median leaves it out.

__device__ inline bool goes_before(float a, float b) {
  return a < b || (b != b && a == a);
}

__global__ void sort_in_global(const float* frames, float* out,
                               size_t frame_size, size_t pixels, int depth,
                               bool median, float* work) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  float* column = work + thread;
  const int stride = gridDim.x * blockDim.x;

  for (size_t p = thread; p < pixels; p += gridDim.x * blockDim.x) {
    int numbers = 0;
    for (int z = 0; z < depth; ++z) {
      const float value = frames[z * frame_size + p];
      int place = z;
      for (; place > 0; --place) {
        const float higher = column[(place - 1) * stride];
        if (!goes_before(value, higher)) break;
        column[place * stride] = higher;
      }
      column[place * stride] = value;
      numbers += value == value;
    }

    if (median) {
      const float low = column[(numbers - 1) / 2 * stride];
      const float high = column[numbers / 2 * stride];
      out[p] = low == high ? low : low / 2 + high / 2;
    } else {
      for (int z = 0; z < depth; ++z)
        out[z * frame_size + p] = column[z * stride];
    }
  }
}

// `work` has room for `depth` values for each thread.
void sort_frames(const float* frames, float* out, size_t frame_size,
                 size_t pixels, int depth, bool median, float* work, int blocks,
                 int threads, cudaStream_t stream = nullptr) {
  sort_in_global<<<blocks, threads, 0, stream>>>(frames, out, frame_size,
                                                 pixels, depth, median, work);
}
