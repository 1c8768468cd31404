// Matrix multiply in Thrust: a functor for each element, and no tiles.
//
// tabulate calls a functor with each index of the output, and stores what it
// returns. That saves working out a grid, but the loop inside is
// multiply_global's, and it makes as many loads.
//
// A functor sees one element and has no block to share a tile with, so this is
// where Thrust stops helping. A real program would call cuBLAS. Try exchanging
// x and y in the functor, which computes the transposed product, and watch the
// sectors.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 192;  // rows and columns
#else
constexpr int n = 1024;  // rows and columns
#endif
static_assert(n >= 1);

struct RowTimesColumn {
  const float* a;
  const float* b;

  __device__ float operator()(int i) const {
    const int y = i / n, x = i % n;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
    return sum;
  }
};

int main() {
  // A diagonal band, and rings. Small whole numbers keep every sum exact.
  std::vector<float> a(n * n), b(n * n);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const int dx = x - n / 2, dy = y - n / 2;
      a[y * n + x] = std::abs(x - y) < 4 ? 100 : 1;
      b[y * n + x] = (dx * dx + dy * dy) / n % 16;
    }
  }

  const thrust::device_vector<float> d_a = a;
  const thrust::device_vector<float> d_b = b;
  thrust::device_vector<float> d_c(n * n);
  thrust::tabulate(d_c.begin(), d_c.end(),
                   RowTimesColumn{d_a.data().get(), d_b.data().get()});

  std::vector<float> c(n * n);
  thrust::copy(d_c.begin(), d_c.end(), c.begin());

  // The host is slow, so it checks only a sample of a large matrix.
  int wrong = 0;
  for (int i = n * n - 1; i >= 0; i -= n <= 256 ? 1 : 1021) {
    const int y = i / n, x = i % n;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
    wrong += c[i] != sum;
  }
  const bool right = wrong == 0;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
