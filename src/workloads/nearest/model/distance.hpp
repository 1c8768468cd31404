#pragma once

#include <cfloat>

#include "core/host_device.hpp"

// The float arithmetic and the data types that every implementation but `reference` computes with.
namespace warpscope::nearest {

// A position relative to the extent's centre. Centring keeps a float's precision when the extent is far from the
// origin.
struct alignas(8) CentredPoint {
  float x;
  float y;
};

// The intrinsics stop the compiler from fusing multiplies and adds differently in different kernels, so that all the
// GPU implementations agree to the bit.
HOST_DEVICE inline float product(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(a, b);
#else
  return a * b;
#endif
}

HOST_DEVICE inline float squared_length(float x, float y) {
#ifdef __CUDA_ARCH__
  return __fmaf_rn(x, x, product(y, y));
#else
  return x * x + y * y;
#endif
}

// Subtract, then square. The expanded form, |a|² + |b|² - 2a·b, would cancel most of a float's digits.
HOST_DEVICE inline float squared_distance(CentredPoint a, CentredPoint b) {
  return squared_length(a.x - b.x, a.y - b.y);
}

// The nearest sample so far.
struct Match {
  float squared = FLT_MAX;
  int index = -1;
};

// A tie goes to `earlier`, which is right when samples are tried in their order.
HOST_DEVICE inline Match nearer(Match earlier, Match later) {
  return later.squared < earlier.squared ? later : earlier;
}

// The grid of pixels. It gives the position of each pixel's centre, relative to the extent's centre.
struct Grid {
  int width;
  int height;
  float step_x;
  float step_y;

  [[nodiscard]] HOST_DEVICE float x(int column) const {
    return product(static_cast<float>(2 * column + 1 - width), step_x / 2);
  }
  [[nodiscard]] HOST_DEVICE float y(int row) const {
    return product(static_cast<float>(2 * row + 1 - height), step_y / 2);
  }
  // Pixels are numbered in reading order.
  [[nodiscard]] HOST_DEVICE CentredPoint point(int pixel) const { return {x(pixel % width), y(pixel / width)}; }
};

// The input and the output of one distance map. `squared` and `index` have an entry for each pixel: the squared
// distance to the nearest sample, and that sample's number.
struct Map {
  Grid grid;
  const CentredPoint* samples;
  int count;
  float* squared;
  int* index;

  HOST_DEVICE void store(int pixel, Match match) const {
    squared[pixel] = match.squared;
    index[pixel] = match.index;
  }
};

// The part of a map that one launch computes: a range of pixels, which try a range of samples. If that range does not
// start at sample 0, each pixel goes on from the match that the earlier chunks left in the map.
struct Chunk {
  int first_pixel;
  int end_pixel;
  int first_sample;
  int end_sample;

  [[nodiscard]] HOST_DEVICE int pixels() const { return end_pixel - first_pixel; }
  [[nodiscard]] HOST_DEVICE Match so_far(const Map& map, int pixel) const {
    return first_sample == 0 ? Match{} : Match{map.squared[pixel], map.index[pixel]};
  }
};

}  // namespace warpscope::nearest
