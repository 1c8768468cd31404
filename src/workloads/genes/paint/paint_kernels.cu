#include "workloads/genes/paint/paint_kernels.hpp"

#include <atomic>
#include <cmath>

#include "engine/data/for_each.cuh"

namespace warpscope::genes {
namespace {

using Index = std::int64_t;

HOST_DEVICE Colour beyond_colour() { return hex_colour(0x0d1019); }
HOST_DEVICE Colour ground_colour() { return hex_colour(0x121625); }
HOST_DEVICE Colour grid_colour() { return hex_colour(0x283047); }

HOST_DEVICE void count_at(const Density& density, float across, float up) {
  const float x = density.across.scale.to_pixels(across);
  const float y = density.up.scale.to_pixels(up);
  if (!(x >= 0 && x < float(density.canvas.width) && y >= 0 && y < float(density.canvas.height))) return;
  unsigned& count = density.counts[int(y) * density.canvas.width + int(x)];
#ifdef __CUDA_ARCH__
  atomicAdd(&count, 1);
#else
  std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed);
#endif
}

// A Gaussian blur along one axis. Its peak is 1, so that a lone run keeps the brightness of a count of 1. It is five
// pixels wide, and wider on a large canvas or with few runs, where single runs would otherwise be too small to see.
struct GaussianBlur {
  static constexpr int widest = 3;
  int reach;
  float heights[2 * widest + 1] = {};

  GaussianBlur(const Canvas& canvas, bool few_runs) {
    const int width = std::clamp((std::min(canvas.width, canvas.height) + 60) / 250, few_runs ? 2 : 1, int{widest});
    reach = 2 * width;
    for (int i = 0; i <= reach; ++i) heights[i] = std::pow(0.4F, float(i * i) / float(width * width));
  }

  template <class Number>
  HOST_DEVICE float blur(const Number* middle, Index place, Index length, Index stride) const {
    const auto at = [&](Index offset) {
      return place + offset >= 0 && place + offset < length ? float(middle[offset * stride]) : 0;
    };
    float sum = at(0);
    for (int i = 1; i <= 2 * widest; ++i) {
      if (i <= reach) sum += heights[i] * (at(-i) + at(i));
    }
    return sum;
  }
};

HOST_DEVICE bool within(const Axis& axis, Index pixel) {
  const float one = axis.scale.to_value(float(pixel));
  const float other = axis.scale.to_value(float(pixel + 1));
  return std::max(one, other) >= axis.low && std::min(one, other) <= axis.high;
}

HOST_DEVICE bool on_grid(const Axis& axis, Index pixel) {
  return floorf(axis.scale.to_value(float(pixel)) / axis.grid) !=
         floorf(axis.scale.to_value(float(pixel + 1)) / axis.grid);
}

}  // namespace

void paint_cells(const Canvas& canvas, const float* levels, int genes, int columns, Scale across, Scale down, float top,
                 const Context& context) {
  const bool gaps = across.pixels_a_unit >= 6;
  for_each(canvas.where, canvas.width, canvas.height, context, [=] HOST_DEVICE(Index x, Index y) {
    const float column = floorf(across.to_value(float(x) + 0.5F));
    const float row = floorf(down.to_value(float(y) + 0.5F));
    const Index gene = Index(row) * columns + Index(column);
    const bool in_gap = gaps && (float(x) - across.to_pixels(column) < 0.5F || float(y) - down.to_pixels(row) < 0.5F);
    const bool shown = column >= 0 && column < float(columns) && row >= 0 && gene < genes && !in_gap;
    canvas.pixels()[y * canvas.width + x] = to_pixel(shown ? aurora(levels[gene] / top) : beyond_colour());
  });
}

void count_runs(const Density& density, const float* levels, int runs, const ProjectionTerm* terms, int term_count,
                const Context& context) {
  for_each(density.canvas.where, runs, 1, context, [=] HOST_DEVICE(Index run, Index) {
    float across = 0;
    float up = 0;
    for (int i = 0; i < term_count; ++i) {
      const float level = levels[Index{terms[i].gene} * runs + run];
      across += terms[i].across * level;
      up += terms[i].up * level;
    }
    count_at(density, across, up);
  });
}

void count_courses(const Density& density, const CandidateCourses& courses, const Context& context) {
  for_each(density.canvas.where, density.canvas.width, courses.genes, context, [=] HOST_DEVICE(Index x, Index gene) {
    const float time = density.across.scale.to_value(float(x) + 0.5F);
    if (time < 0 || time >= courses.times[courses.time_points - 1]) return;
    int time_point = 0;
    while (courses.times[time_point + 1] <= time) ++time_point;
    const float share =
        (time - courses.times[time_point]) / (courses.times[time_point + 1] - courses.times[time_point]);
    const float* before = courses.levels + time_point * courses.time_pitch + gene * courses.gene_pitch;
    for (int i = 0; i < courses.population; ++i)
      count_at(density, time, before[i] + share * (before[courses.time_pitch + i] - before[i]));
  });
}

void shade(const Density& density, float brightest, const Context& context) {
  const Canvas canvas = density.canvas;
  const bool few_runs = brightest < 16;  // the scale's end grows with the number of runs
  const GaussianBlur gaussian(canvas, few_runs);
  for_each(canvas.where, canvas.width, canvas.height, context, [=] HOST_DEVICE(Index x, Index y) {
    density.blurred[y * canvas.width + x] = gaussian.blur(density.counts + y * canvas.width + x, x, canvas.width, 1);
  });
  const float range = std::log(brightest);
  for_each(canvas.where, canvas.width, canvas.height, context, [=] HOST_DEVICE(Index x, Index y) {
    Colour colour = beyond_colour();
    if (within(density.across, x) && within(density.up, y))
      colour = on_grid(density.across, x) || on_grid(density.up, y) ? grid_colour() : ground_colour();
    const float count = gaussian.blur(density.blurred + y * canvas.width + x, y, canvas.height, canvas.width);
    if (count > 0) colour = mix(colour, aurora(logf(count) / range), std::min(count, 1.0F));
    canvas.pixels()[y * canvas.width + x] = to_pixel(colour);
  });
}

void draw_dots(const Density& density, const Dot* dots, int count, const Context& context) {
  constexpr int side = 5;
  const Canvas canvas = density.canvas;
  for_each(canvas.where, side * side, count, context, [=] HOST_DEVICE(Index part, Index i) {
    const int right = int(part % side) - side / 2;
    const int down = int(part / side) - side / 2;
    const float x = floorf(density.across.scale.to_pixels(dots[i].time)) + float(right);
    const float y = floorf(density.up.scale.to_pixels(dots[i].level)) + float(down);
    if (right * right + down * down <= side && x >= 0 && x < float(canvas.width) && y >= 0 && y < float(canvas.height))
      canvas.pixels()[int(y) * canvas.width + int(x)] = dots[i].colour;
  });
}

}  // namespace warpscope::genes
