#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"

// The painters. Their arrays are on the canvas's side.
namespace warpscope::genes {

// From a number to pixels, along one side of the picture.
struct Scale {
  float origin;
  float pixels_a_unit;

  [[nodiscard]] HOST_DEVICE float to_pixels(float value) const { return origin + value * pixels_a_unit; }
  [[nodiscard]] HOST_DEVICE float to_value(float pixels) const { return (pixels - origin) / pixels_a_unit; }
};

struct Axis {
  Scale scale;
  float low;
  float high;
  float grid;
};

// How many things fell on each pixel. `blurred` is room for as many floats.
struct Density {
  Canvas canvas;
  Axis across;
  Axis up;
  unsigned* counts;
  float* blurred;
};

// One gene's part in a run's place.
struct Term {
  int gene;
  float across;
  float up;
};

// One gene's course in a fit's picture, at one measured time.
struct Dot {
  float time;
  float level;
  Pixel colour;
};

// The candidates' courses of some genes in one experiment.
struct CandidateCourses {
  const float* levels;  // of the first candidate and gene at the first moment
  const float* times;
  int moments;
  int genes;
  int population;
  std::int64_t gene_pitch;
  std::int64_t moment_pitch;
};

// A cell's colour runs from level 0 to `top`. The scales are from cells.
void paint_cells(const Canvas& canvas, const float* levels, int genes, int columns, Scale across, Scale down, float top,
                 const Context& context);

void count_runs(const Density& density, const float* levels, int runs, const Term* terms, int term_count,
                const Context& context);
void count_courses(const Density& density, const CandidateCourses& courses, const Context& context);
// The colour goes with the logarithm of the count, up to `brightest` on one pixel.
void shade(const Density& density, float brightest, const Context& context);
void draw_dots(const Density& density, const Dot* dots, int count, const Context& context);

}  // namespace warpscope::genes
