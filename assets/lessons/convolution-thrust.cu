// Convolution in Thrust: a functor that reads its neighbours.
//
// An iterator hands a functor one element, but a blur needs those around it
// too. So tabulate passes the pixel's index, and the functor carries plain
// pointers to the image and the weights.
//
// It makes as many loads as blur_global. Try moving the weights to a
// __constant__ array, which a functor can read just as a kernel can.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 256;  // rows and columns
#else
constexpr int n = 2048;  // rows and columns
#endif
constexpr int radius = 3;  // pixels that the blur reaches each way
static_assert(n >= 1 && radius >= 0 && radius <= 16);

constexpr int span = 2 * radius + 1;

// The image is black beyond its edges.
__host__ __device__ float pixel(const float* image, int x, int y) {
  return x >= 0 && x < n && y >= 0 && y < n ? image[y * n + x] : 0;
}

struct Blur {
  const float* in;
  const float* weights;

  __device__ float operator()(int p) const {
    const int x = p % n, y = p / n;
    float sum = 0;
    for (int j = 0; j < span; ++j) {
      for (int i = 0; i < span; ++i) {
        const float value = pixel(in, x + i - radius, y + j - radius);
        sum += weights[j * span + i] * value;
      }
    }
    return sum;
  }
};

int main() {
  // Rings, and a pyramid of weights. Whole numbers keep every sum exact.
  std::vector<float> in(n * n), weights(span * span);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const int dx = x - n / 2, dy = y - n / 2;
      in[y * n + x] = (dx * dx + dy * dy) / n % 16;
    }
  }
  for (int j = 0; j < span; ++j) {
    for (int i = 0; i < span; ++i) {
      weights[j * span + i] =
          std::min(i + 1, span - i) * std::min(j + 1, span - j);
    }
  }

  const thrust::device_vector<float> d_in = in;
  const thrust::device_vector<float> d_weights = weights;
  thrust::device_vector<float> d_out(n * n);
  thrust::tabulate(d_out.begin(), d_out.end(),
                   Blur{d_in.data().get(), d_weights.data().get()});

  std::vector<float> out(n * n);
  thrust::copy(d_out.begin(), d_out.end(), out.begin());

  // The host is slow, so it checks only a sample of a large image.
  int wrong = 0;
  for (int p = n * n - 1; p >= 0; p -= n <= 512 ? 1 : 251) {
    const int x = p % n, y = p / n;
    float sum = 0;
    for (int j = 0; j < span; ++j) {
      for (int i = 0; i < span; ++i) {
        sum += weights[j * span + i] *
               pixel(in.data(), x + i - radius, y + j - radius);
      }
    }
    wrong += out[p] != sum;
  }
  const bool right = wrong == 0;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
