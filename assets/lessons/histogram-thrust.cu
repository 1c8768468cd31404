// Histogram in Thrust: sorting in place of counting.
//
// Once the pixels are sorted, each bin's pixels lie together. A binary search
// then finds where a bin starts and where it ends, and its count is the
// distance between the two.
//
// Look at the image before and after the sort, and at how many launches that
// one call makes. No thread adds to a bin, so crowded bins do no harm, but
// every pixel has to be moved. Try fewer bins: which launches change?

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 512;  // rows and columns
#else
constexpr int n = 4000;  // rows and columns
#endif
constexpr int bins = 256;  // equal ranges of the levels 0 to 255
static_assert(n >= 1 && bins >= 1 && bins <= 256);

struct CountBin {
  const unsigned char* sorted;

  // thrust::seq runs an algorithm within the thread that calls it.
  __device__ const unsigned char* start_of(int bin) const {
    const int lowest_level = (bin * 256 + bins - 1) / bins;
    return thrust::lower_bound(thrust::seq, sorted, sorted + n * n,
                               lowest_level);
  }
  __device__ int operator()(int bin) const {
    return start_of(bin + 1) - start_of(bin);
  }
};

int main() {
  // A bright spot on a dark ground, so that the low bins are crowded.
  std::vector<unsigned char> image(n * n);
  std::vector<int> expected(bins);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const float dx = 6.0f * x / n - 3, dy = 6.0f * y / n - 3;
      const int level = 255 / (1 + dx * dx + dy * dy);
      image[y * n + x] = level;
      ++expected[level * bins / 256];
    }
  }

  thrust::device_vector<unsigned char> d_image = image;
  thrust::device_vector<int> d_counts(bins);
  thrust::sort(d_image.begin(), d_image.end());
  thrust::tabulate(d_counts.begin(), d_counts.end(),
                   CountBin{d_image.data().get()});

  std::vector<int> counts(bins);
  thrust::copy(d_counts.begin(), d_counts.end(), counts.begin());
  const bool right = counts == expected;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
