#include "workloads/stack/paint/paint.hpp"

#include "engine/data/for_each.cuh"
#include "workloads/stack/paint/painter.hpp"

namespace warpscope::stack {

void paint_stack(const StackRun& run, const View& view, const Canvas& canvas, Context& context) {
  constexpr double least_scale_for_grid = 12;
  const StackProblem& problem = run.problem();
  const Look look = make_look(view, problem);
  const glm::dvec2 corner = view.to_world({0, 0});
  const double most_samples = run.arrays_where() == Where::device ? 6 : 2;
  const Painter painter{.input = run.input(),
                        .result = run.result(),
                        .pixels_done = run.pixels_done(),
                        .size = problem.size,
                        .channels = problem.channels,
                        .in_colour = problem.in_colour(),
                        .look = look,
                        .left = corner.x,
                        .top = corner.y,
                        .pixel_size = 1 / view.scale,
                        .split_x = static_cast<int>(look.split * canvas.width),
                        .samples = static_cast<int>(std::clamp(std::ceil(1 / view.scale), 1.0, most_samples)),
                        .grid = view.grid && view.scale >= least_scale_for_grid};

  // The picture is painted where the run's arrays are. If those are on the host while the canvas is on the device, as
  // for a stack that goes through the GPU in bands, the picture is then copied over.
  const bool paints_in_place = canvas.where == run.arrays_where();
  const int width = canvas.width;
  BorrowedScratch scratch(context);
  Pixel* const pixels =
      paints_in_place ? canvas.pixels() : scratch->reserve<Pixel>(run.arrays_where(), Index{width} * canvas.height);
  for_each(run.arrays_where(), width, canvas.height, context,
           [=] HOST_DEVICE(Index x, Index y) { pixels[y * width + x] = to_pixel(painter(x, y)); });
  if (!paints_in_place) context.copy(Where::device, canvas.pixels(), pixels, canvas.bytes());
}

}  // namespace warpscope::stack
