// The nearest sample to each pixel, as two nested Thrust algorithms.
//
// The outer transform is parallel over the pixels. Inside it, transform_reduce
// turns each sample into a distance as it is read, so the matrix of all the
// distances is never stored. A zip iterator parts each result into two arrays.
//
// Pixel p lies at (column_x[p % width], row_y[p / width]). It gets the squared
// distance to its nearest sample, and that sample's number. A call that starts
// after sample 0 goes on from what an earlier call found.

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

struct Match {
  float distance;
  int sample;
};

struct MatchFrom {
  const float2* samples;
  float x, y;

  __host__ __device__ Match operator()(int i) const {
    const float2 sample = samples[i];
    const float dx = sample.x - x, dy = sample.y - y;
    return {dx * dx + dy * dy, i};
  }
};

struct Nearer {
  __host__ __device__ Match operator()(Match earlier, Match later) const {
    return later.distance < earlier.distance ? later : earlier;
  }
};

struct NearestSample {
  const float2* samples;
  int first_sample, end_sample;
  const float *column_x, *row_y;
  int width;
  const float* squared;
  const int* nearest;

  __host__ __device__ thrust::tuple<float, int> operator()(int p) const {
    const MatchFrom match{samples, column_x[p % width], row_y[p / width]};
    const Match so_far =
        first_sample > 0 ? Match{squared[p], nearest[p]} : Match{INFINITY, 0};
    const thrust::counting_iterator<int> first(first_sample), end(end_sample);
    const Match best = thrust::transform_reduce(thrust::seq, first, end, match,
                                                so_far, Nearer{});
    return {best.distance, best.sample};
  }
};

// The policy says where it runs.
template <class Policy = decltype(thrust::device)>
void find_nearest(const float2* samples, int first_sample, int end_sample,
                  const float* column_x, const float* row_y, int width,
                  int first_pixel, int end_pixel, float* squared, int* nearest,
                  const Policy& policy = {}) {
  const thrust::counting_iterator<int> first(first_pixel), end(end_pixel);
  thrust::transform(policy, first, end,
                    thrust::make_zip_iterator(squared, nearest) + first_pixel,
                    NearestSample{samples, first_sample, end_sample, column_x,
                                  row_y, width, squared, nearest});
}
