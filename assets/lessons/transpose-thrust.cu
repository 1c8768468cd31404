// Transpose in Thrust: a gather through computed indices.
//
// gather fills each element of the output from the place that a map names. Here
// the map takes no memory: an iterator computes each index when it is asked
// for.
//
// Thrust cannot know that the indices form a transpose, so it uses no tile. A
// warp's store touches 4 sectors and its load 32, which is transpose_global the
// other way round. Try scatter, from <thrust/scatter.h>, with the same map, and
// see the two change places.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 256;  // rows and columns
#else
constexpr int n = 2048;  // rows and columns
#endif
static_assert(n >= 1);

// The index of the element across the diagonal.
struct Mirror {
  __host__ __device__ int operator()(int i) const { return i % n * n + i / n; }
};

int main() {
  std::vector<float> in(n * n), expected(n * n);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const float stripes = x + y % 50 * 4;
      in[y * n + x] = stripes;
      expected[x * n + y] = stripes;
    }
  }

  const thrust::device_vector<float> d_in = in;
  thrust::device_vector<float> d_out(n * n);
  const auto map = thrust::make_transform_iterator(
      thrust::counting_iterator<int>(0), Mirror());
  thrust::gather(map, map + n * n, d_in.begin(), d_out.begin());

  std::vector<float> out(n * n);
  thrust::copy(d_out.begin(), d_out.end(), out.begin());
  const bool right = out == expected;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
