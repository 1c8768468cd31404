#include <cmath>

#include "engine/data/for_each.cuh"
#include "workloads/nearest/paint/look.hpp"
#include "workloads/nearest/paint/paint.hpp"

namespace warpscope::nearest {
namespace {

constexpr std::uint32_t ground_rgb = 0x0d1019;
constexpr int mask_scale = 2;  // dots are marked on a mask that is this many times finer than the picture

enum Mark : std::uint8_t { blank, dot, newest_dot };

// A circle in the samples' units, measured in the picture's pixels. It is an ellipse if the grid's pixels are not
// square.
struct Ring {
  double x = 0;
  double y = 0;
  double radius_x = 0;  // 0 for no ring
  double radius_y = 0;

  // Roughly how many pixels outside the ring a point lies; negative inside it.
  [[nodiscard]] HOST_DEVICE float beyond(std::int64_t column, std::int64_t row) const {
    const double across = column + 0.5 - x;
    const double down = row + 0.5 - y;
    if (radius_x == 0 || fabs(across) > radius_x + 4 || fabs(down) > radius_y + 4) return FLT_MAX;
    const float u = across / radius_x;
    const float v = down / radius_y;
    const float length = sqrtf(squared_length(u, v));
    return length < 0.01F ? -FLT_MAX : (length - 1) * length / sqrtf(squared_length(u / radius_x, v / radius_y));
  }
};

HOST_DEVICE float coverage(float beyond_edge) { return std::clamp(0.5F - beyond_edge, 0.0F, 1.0F); }

// Dims to shades of dark blue, since darkening the pale end of the colour scale would turn it muddy.
HOST_DEVICE Colour dimmed(Colour colour) { return mix(hex_colour(0x10131e), hex_colour(0x1e2438), colour.green); }

// Draws a ring's line over `under`. The line has a dark rim, so that it shows on every colour.
HOST_DEVICE Colour stroke(Colour under, float beyond, std::uint32_t rgb) {
  if (fabsf(beyond) > 3) return under;
  const Colour rimmed = mix(under, hex_colour(ground_rgb), 0.7F * coverage(fabsf(beyond) - 2));
  return mix(rimmed, hex_colour(rgb), coverage(fabsf(beyond) - 1));
}

// Computes the colour of one pixel of the picture.
struct Painter {
  Map map;
  OutlineMask outline;
  std::int64_t pixels_done;
  std::int64_t all_samples;
  double left;  // the picture's corner, in the grid's pixels
  double top;
  double step;  // the width of a pixel of the picture, in the grid's pixels
  bool cells;
  bool grid_lines;
  float largest;
  Ring disc;
  Ring gap;
  Ring chosen;
  const Mark* mask = nullptr;
  int mask_width = 0;
  float dot_opacity = 0;

  // The grid's pixel under a point of the picture, or -1 if the point is off the grid.
  [[nodiscard]] HOST_DEVICE int pixel_under(double x, double y) const {
    const double column = left + x * step;
    const double row = top + y * step;
    if (column < 0 || row < 0 || column >= map.grid.width || row >= map.grid.height) return -1;
    return static_cast<int>(row) * map.grid.width + static_cast<int>(column);
  }

  [[nodiscard]] HOST_DEVICE Colour colour_of(int pixel) const {
    const int index = map.index[pixel];
    if (index < 0) return hex_colour(0x1b2030);
    Colour colour = cells ? order_colour(static_cast<float>(index) / all_samples)
                          : distance_colour(sqrtf(map.squared[pixel]) / largest);
    if (!outline.contains(pixel, map.grid.width)) colour = dimmed(colour);
    return pixel < pixels_done ? colour : mix(colour, hex_colour(ground_rgb), 0.6F);
  }

  // How much to darken a pixel of the picture for a border. A border runs through it if its right or lower neighbour
  // shows another cell or, with grid lines on, another pixel of the grid.
  [[nodiscard]] HOST_DEVICE float shade_of_borders(int pixel, double x, double y) const {
    if (!cells && !grid_lines) return 0;
    float shade = 0;
    for (const int other : {pixel_under(x + 1, y), pixel_under(x, y + 1)}) {
      if (other < 0 || other == pixel) continue;
      if (cells && map.index[other] != map.index[pixel]) return 0.5F;
      if (grid_lines) shade = 0.12F;
    }
    return shade;
  }

  // A picture that is smaller than the grid takes the mean of four points.
  [[nodiscard]] HOST_DEVICE Colour map_colour(std::int64_t column, std::int64_t row) const {
    const int points = step > 1 ? 4 : 1;
    Colour mean;
    for (int i = 0; i < points; ++i) {
      const double x = column + (points == 1 ? 0.5 : 0.25 + 0.5 * (i % 2));
      const double y = row + (points == 1 ? 0.5 : 0.25 + 0.5 * (i / 2));
      const int pixel = pixel_under(x, y);
      const Colour ground = hex_colour(ground_rgb);
      mean =
          mix(mean, pixel < 0 ? ground : mix(colour_of(pixel), ground, shade_of_borders(pixel, x, y)), 1.0F / (i + 1));
    }
    return mean;
  }

  [[nodiscard]] HOST_DEVICE Colour with_dots(Colour colour, std::int64_t column, std::int64_t row) const {
    int dots = 0;
    int newest = 0;
    for (int i = 0; i < mask_scale * mask_scale; ++i) {
      const Mark mark = mask[(row * mask_scale + i / mask_scale) * mask_width + column * mask_scale + i % mask_scale];
      dots += mark == dot;
      newest += mark == newest_dot;
    }
    colour = mix(colour, hex_colour(0xffffff), dot_opacity * dots / (mask_scale * mask_scale));
    return mix(colour, hex_colour(newest_rgb), static_cast<float>(newest) / (mask_scale * mask_scale));
  }

  [[nodiscard]] HOST_DEVICE Pixel operator()(std::int64_t column, std::int64_t row) const {
    Colour colour = map_colour(column, row);
    if (disc.radius_x > 0) colour = mix(dimmed(colour), colour, coverage(disc.beyond(column, row)));
    if (mask != nullptr) colour = with_dots(colour, column, row);
    colour = stroke(colour, gap.beyond(column, row), gap_rgb);
    return to_pixel(stroke(colour, chosen.beyond(column, row), newest_rgb));
  }
};

// Dots overlap, so threads may store to the same place. That is harmless, because all threads of one call of
// mark_dots() store the same mark.
HOST_DEVICE void set_mark(Mark* place, Mark mark) {
#ifdef __CUDA_ARCH__
  *place = mark;
#else
  __atomic_store_n(reinterpret_cast<std::uint8_t*>(place), mark, __ATOMIC_RELAXED);
#endif
}

void mark_dots(const Map& map, int first, const View& view, double radius, Mark mark, Mark* mask, Where where,
               const Context& context) {
  const glm::dvec2 middle = view.to_pixel({map.grid.width / 2.0, map.grid.height / 2.0}) * double{mask_scale};
  const double middle_x = middle.x;
  const double middle_y = middle.y;
  const double scale = view.scale * mask_scale;
  const double width = view.size.x * mask_scale;
  const double height = view.size.y * mask_scale;
  const double reach = radius * mask_scale;
  for_each(where, map.count - first, 1, context, [=] HOST_DEVICE(std::int64_t i, std::int64_t) {
    const double x = middle_x + map.samples[first + i].x * scale / map.grid.step_x - 0.5;
    const double y = middle_y + map.samples[first + i].y * scale / map.grid.step_y - 0.5;
    for (double row = fmax(ceil(y - reach), 0.0); row <= fmin(y + reach, height - 1); ++row) {
      for (double column = fmax(ceil(x - reach), 0.0); column <= fmin(x + reach, width - 1); ++column) {
        if ((column - x) * (column - x) + (row - y) * (row - y) > reach * reach) continue;
        set_mark(mask + static_cast<std::int64_t>(row * width + column), mark);
      }
    }
  });
}

// Dots shrink and fade as they crowd, so that the map shows through.
void add_dots(Painter& painter, const MapRun& run, const View& view, Context& context) {
  const NearestProblem& problem = run.problem();
  const double spacing = view.scale * std::sqrt(problem.items_per_step / static_cast<double>(problem.count()));
  const double radius = std::clamp(spacing / 9, 0.6, 3.5);
  const std::int64_t marks = std::int64_t{mask_scale} * mask_scale * view.size.x * view.size.y;
  BorrowedScratch scratch(context);
  Mark* const mask = scratch->reserve<Mark>(run.where(), marks);
  context.fill_with_zeros(run.where(), mask, marks);
  mark_dots(painter.map, 0, view, radius, dot, mask, run.where(), context);
  if (painter.map.count < problem.count()) {
    mark_dots(painter.map, painter.map.count - problem.batch, view, radius + 1, newest_dot, mask, run.where(), context);
  }
  painter.mask = mask;
  painter.mask_width = mask_scale * view.size.x;
  painter.dot_opacity = std::clamp(spacing / 6, 0.12, 0.95);
}

// `radius` is in the samples' units, and `least_radius` in the picture's pixels.
Ring ring_round(Sample centre, double radius, double least_radius, const GridGeometry& geometry, const View& view) {
  const glm::dvec2 place = view.to_pixel({geometry.column_of(centre.x), geometry.row_of(centre.y)});
  return {place.x, place.y, std::max(radius * view.scale * geometry.width / geometry.extent.width(), least_radius),
          std::max(radius * view.scale * geometry.height / geometry.extent.height(), least_radius)};
}

}  // namespace

void paint_map(const MapRun& run, const View& view, const Canvas& canvas, Context& context) {
  constexpr double least_scale_for_lines = 12;
  constexpr double smallest_ring = 7;
  const NearestProblem& problem = run.problem();
  const GridGeometry& geometry = problem.geometry;
  const Values look = view.look.with_defaults(look_parameters());
  const Gap gap = run.largest_gap();
  const glm::dvec2 corner = view.to_world({0, 0});
  Painter painter{.map = run.map(),
                  .outline = run.outline(),
                  .pixels_done = run.pixels_done(),
                  .all_samples = problem.count(),
                  .left = corner.x,
                  .top = corner.y,
                  .step = 1 / view.scale,
                  .cells = look.text("show") == "cells",
                  .grid_lines = view.grid && view.scale >= least_scale_for_lines,
                  .largest = std::max(static_cast<float>(gap.distance), FLT_MIN)};
  // A disc that holds the whole grid dims nothing.
  const Extent& extent = geometry.extent;
  if (!in_disc({std::max(-extent.low.x, extent.high.x), std::max(-extent.low.y, extent.high.y)}, problem.radius)) {
    painter.disc = ring_round({}, problem.radius, 0, geometry, view);
  }
  if (run.complete())
    painter.gap = ring_round(geometry.grid_point(gap.pixel), gap.distance, smallest_ring, geometry, view);
  if (const std::int64_t chosen = look.integer("chosen"); chosen >= 0 && chosen < painter.map.count) {
    painter.chosen = ring_round((*problem.samples)[chosen], 0, smallest_ring, geometry, view);
  }
  if (look.text("dots") == "on") add_dots(painter, run, view, context);

  for_each(canvas.where, canvas.width, canvas.height, context,
           [=] HOST_DEVICE(std::int64_t x, std::int64_t y) { canvas.pixels()[y * canvas.width + x] = painter(x, y); });
}

}  // namespace warpscope::nearest
