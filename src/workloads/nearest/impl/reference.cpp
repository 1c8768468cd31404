// The definition of the map, in double and in the user's own coordinates: every pixel tries every sample.

#include <cmath>

#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace {

class ReferenceRun final : public MapRun {
 public:
  ReferenceRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::host) {}

 private:
  void compute(const Map& map, const Chunk& chunk) override {
    const auto [extent, width, height] = problem().geometry;
    const Samples& samples = *problem().samples;
    for (int pixel = chunk.first_pixel; pixel < chunk.end_pixel; ++pixel) {
      const int column = pixel % width;
      const int row = pixel / width;
      const double x = extent.low.x + (column + 0.5) * (extent.high.x - extent.low.x) / width;
      const double y = extent.low.y + (row + 0.5) * (extent.high.y - extent.low.y) / height;
      double least = HUGE_VAL;
      for (int i = 0; i < map.count; ++i) {
        const double squared = (samples[i].x - x) * (samples[i].x - x) + (samples[i].y - y) * (samples[i].y - y);
        if (squared < least) {
          least = squared;
          map.index[pixel] = i;
        }
      }
      map.squared[pixel] = static_cast<float>(least);
    }
  }

  [[nodiscard]] Decomposition decompose(Size grid) const override {
    return undivided(grid, "one thread, in reading order");
  }
};

}  // namespace

Implementation reference_implementation() {
  return {.name = "reference",
          .technique = "Every sample at every pixel, in double, on one thread",
          .sources = {"src/workloads/nearest/impl/reference.cpp"},
          .memory_bytes = MapRun::memory_bytes<Where::host>,
          .start = start<ReferenceRun>};
}

}  // namespace warpscope::nearest
