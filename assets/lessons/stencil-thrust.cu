// Stencil in Thrust: the plain kernel, with no grid to work out.
//
// tabulate calls the functor once for each cell. It makes about 5 loads for a
// warp, as diffuse_global does. A functor cannot share a tile, but this stencil
// has little use for one.
//
// Try several steps, with d_in.swap(d_out) between them, and watch the spot
// spread. The host checks a single step, so it will then disagree.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 256;  // rows and columns
#else
constexpr int n = 2048;  // rows and columns
#endif
static_assert(n >= 1);

// The plate is held at zero beyond its edges.
__host__ __device__ float cell(const float* plate, int x, int y) {
  return x >= 0 && x < n && y >= 0 && y < n ? plate[y * n + x] : 0;
}

struct Diffuse {
  const float* in;

  __device__ float operator()(int i) const {
    const int x = i % n, y = i / n;
    float sum = 4 * cell(in, x, y);
    sum += cell(in, x - 1, y) + cell(in, x + 1, y);
    sum += cell(in, x, y - 1) + cell(in, x, y + 1);
    return sum / 8;
  }
};

int main() {
  // A hot spot. Whole numbers keep every sum exact.
  std::vector<float> in(n * n);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const float dx = 8.0f * x / n - 3, dy = 8.0f * y / n - 4;
      in[y * n + x] = int(1000 / (1 + dx * dx + dy * dy));
    }
  }

  thrust::device_vector<float> d_in = in;
  thrust::device_vector<float> d_out(n * n);
  thrust::tabulate(d_out.begin(), d_out.end(), Diffuse{d_in.data().get()});

  std::vector<float> out(n * n);
  thrust::copy(d_out.begin(), d_out.end(), out.begin());

  // The host is slow, so it checks only a sample of a large plate.
  int wrong = 0;
  for (int i = n * n - 1; i >= 0; i -= n <= 512 ? 1 : 31) {
    const int x = i % n, y = i / n;
    float sum = 4 * in[i];
    sum += cell(in.data(), x - 1, y) + cell(in.data(), x + 1, y);
    sum += cell(in.data(), x, y - 1) + cell(in.data(), x, y + 1);
    wrong += out[i] != sum / 8;
  }
  const bool right = wrong == 0;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
