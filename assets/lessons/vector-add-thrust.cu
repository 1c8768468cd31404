// Vector add in Thrust: one call in place of a kernel.
//
// A device_vector allocates, copies and frees for you, and transform chooses
// the grid. Its loads are coalesced too: compare its sectors with
// add_coalesced's.
//
// There are two launches. The first is d_c filling itself with zeros, as a
// std::vector does. Try another operation in place of plus, and change the
// host's loop to match.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/transform.h>

#include <cstdio>
#include <cuda/std/functional>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 65536;  // elements
#else
constexpr int n = 8000000;  // elements
#endif
static_assert(n >= 1);

int main() {
  std::vector<float> a(n), b(n), expected(n);
  for (int i = 0; i < n; ++i) {
    a[i] = i % 256;
    b[i] = i / 256;
    expected[i] = a[i] + b[i];
  }

  const thrust::device_vector<float> d_a = a;
  const thrust::device_vector<float> d_b = b;
  thrust::device_vector<float> d_c(n);
  thrust::transform(d_a.begin(), d_a.end(), d_b.begin(), d_c.begin(),
                    cuda::std::plus<float>());

  std::vector<float> c(n);
  thrust::copy(d_c.begin(), d_c.end(), c.begin());
  const bool right = c == expected;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
