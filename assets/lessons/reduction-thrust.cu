// Reduction in Thrust: one call, and what it does inside.
//
// reduce returns the sum to the host, so it copies one value back and waits for
// it. It makes two launches: many blocks each sum a part of the array, and then
// one block sums their results.
//
// Each thread adds many elements in registers before any tree begins. Compare
// its instructions with sum_shuffle's, which takes one element a thread. Try an
// n of 1000, for which one launch is enough.

#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 65536;  // elements
#else
constexpr int n = 16000000;  // elements
#endif
static_assert(n >= 1);

int main() {
  std::vector<int> in(n);
  int expected = 0;
  for (int i = 0; i < n; ++i) {
    in[i] = 1 + (i % 256 + i / 256) / 10 % 10;  // diagonal stripes
    expected += in[i];
  }

  const thrust::device_vector<int> d_in = in;
  const int total = thrust::reduce(d_in.begin(), d_in.end());

  const bool right = total == expected;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
