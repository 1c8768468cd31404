// Scan in Thrust: the whole array in a single pass.
//
// inclusive_scan does the work of scan_shared, scan_totals and add_carries in
// one kernel, after a small one that prepares it. Each block publishes its
// total as soon as it has it, and later blocks look back for those.
//
// So the array is read once and written once. Compare the sectors with those
// three kernels' together, which go over it twice. Try exclusive_scan, which
// leaves each element out of its own sum, and change the host's loop to match.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 65536;  // elements
#else
constexpr int n = 4000000;  // elements
#endif
static_assert(n >= 1);

int main() {
  std::vector<int> in(n);
  for (int i = 0; i < n; ++i) {
    in[i] = 1 + (i % 256 + i / 256) / 10 % 10;  // diagonal stripes
  }

  const thrust::device_vector<int> d_in = in;
  thrust::device_vector<int> d_out(n);
  thrust::inclusive_scan(d_in.begin(), d_in.end(), d_out.begin());

  std::vector<int> out(n);
  thrust::copy(d_out.begin(), d_out.end(), out.begin());

  int wrong = 0, sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += in[i];
    wrong += out[i] != sum;
  }
  const bool right = wrong == 0;
  std::printf("thrust: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
