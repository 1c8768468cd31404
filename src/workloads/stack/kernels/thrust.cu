// Sorts each pixel's values through a stack of frames, with thrust::for_each.
//
// The loop over the pixels is the parallel one. Each pixel's values are
// inserted one by one into a local array, so a stack has at most 16 frames.
//
// Pixel p of frame z is at `frames[z * frame_size + p]`. `out` gets each
// pixel's median, or else its sorted values in the same layout. NaN sorts last,
// and a median leaves it out.

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

__host__ __device__ inline bool goes_before(float a, float b) {
  return a < b || (b != b && a == a);
}

struct SortPixel {
  const float* frames;
  float* out;
  size_t frame_size;
  int depth;
  bool median;

  __host__ __device__ void operator()(size_t p) const {
    float column[16];
    int numbers = 0;
    for (int z = 0; z < depth; ++z) {
      const float value = frames[z * frame_size + p];
      int place = z;
      for (; place > 0; --place) {
        const float higher = column[place - 1];
        if (!goes_before(value, higher)) break;
        column[place] = higher;
      }
      column[place] = value;
      numbers += value == value;
    }

    if (median) {
      const float low = column[(numbers - 1) / 2];
      const float high = column[numbers / 2];
      out[p] = low == high ? low : low / 2 + high / 2;
    } else {
      for (int z = 0; z < depth; ++z) out[z * frame_size + p] = column[z];
    }
  }
};

// Thrust chooses the blocks, and the policy says where they run.
template <class Policy = decltype(thrust::device)>
void sort_frames(const float* frames, float* out, size_t frame_size,
                 size_t pixels, int depth, bool median, float* /*work*/,
                 int /*blocks*/, int /*threads*/, const Policy& policy = {}) {
  thrust::for_each_n(policy, thrust::counting_iterator<size_t>(0), pixels,
                     SortPixel{frames, out, frame_size, depth, median});
}
