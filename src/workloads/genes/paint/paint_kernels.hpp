#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"

// The loops that paint the pictures. Their arrays must be where the canvas is, on the host or the device.
namespace warpscope::genes {

// A linear map from values to pixels, along one axis of the picture.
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

// A 2D histogram with a bin for each pixel. `blurred` is scratch memory, with a float for each pixel.
struct Density {
  Canvas canvas;
  Axis across;
  Axis up;
  unsigned* counts;
  float* blurred;
};

// One gene's weights in the projection of a run onto the plot's two axes.
struct ProjectionTerm {
  int gene;
  float across;
  float up;
};

// A measured level, drawn as a dot in a fit's picture.
struct Dot {
  float time;
  float level;
  Pixel colour;
};

// The candidates' courses of some genes in one experiment.
struct CandidateCourses {
  const float* levels;  // points at the first candidate's first gene, at the first time point
  const float* times;
  int time_points;
  int genes;
  int population;
  std::int64_t gene_pitch;
  std::int64_t time_pitch;
};

// Paints a cell for each gene, with colours for the levels from 0 to `top`. The scales map cells to pixels.
void paint_cells(const Canvas& canvas, const float* levels, int genes, int columns, Scale across, Scale down, float top,
                 const Context& context);

void count_runs(const Density& density, const float* levels, int runs, const ProjectionTerm* terms, int term_count,
                const Context& context);
void count_courses(const Density& density, const CandidateCourses& courses, const Context& context);
// Blurs the counts and paints them on a log scale, which ends at a count of `brightest`.
void shade(const Density& density, float brightest, const Context& context);
void draw_dots(const Density& density, const Dot* dots, int count, const Context& context);

}  // namespace warpscope::genes
