#pragma once

#include <cfloat>

#include "core/host_device.hpp"

// The arithmetic of every implementation but `reference`.
namespace warpscope::nearest {

// A position relative to the extent's centre.
struct alignas(8) Spot {
  float x;
  float y;
};

// The intrinsics stop the compiler from fusing in ways that differ between kernels, so that all agree to the bit.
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
HOST_DEVICE inline float squared_distance(Spot a, Spot b) { return squared_length(a.x - b.x, a.y - b.y); }

// The nearest sample so far.
struct Match {
  float squared = FLT_MAX;
  int index = -1;
};

// A tie goes to `earlier`, which is right when samples are tried in their order.
HOST_DEVICE inline Match nearer(Match earlier, Match later) {
  return later.squared < earlier.squared ? later : earlier;
}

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
  [[nodiscard]] HOST_DEVICE Spot point(int pixel) const { return {x(pixel % width), y(pixel / width)}; }
};

// The input and the output of one map.
struct Map {
  Grid grid;
  const Spot* samples;
  int count;
  float* squared;
  int* index;

  HOST_DEVICE void store(int pixel, Match match) const {
    squared[pixel] = match.squared;
    index[pixel] = match.index;
  }
};

// One launch's share of a map. It goes on from what the earlier samples left in its pixels.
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
