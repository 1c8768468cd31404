#include "workloads/stack/paint/paint.hpp"

#include "engine/data/for_each.cuh"
#include "workloads/stack/paint/painter.hpp"

namespace warpscope::stack {

void paint_stack(const StackRun& run, const View& view, const Canvas& canvas, Context& context) {
  constexpr double least_scale_for_grid = 12;
  const StackProblem& problem = run.problem();
  const Look look = make_look(view, problem);
  const glm::dvec2 corner = view.to_field({0, 0});
  const double most_samples = run.home() == Where::device ? 6 : 2;
  const Painter painter{.input = run.input(),
                        .result = run.result(),
                        .pixels_done = run.pixels_done(),
                        .size = problem.size,
                        .channels = problem.channels,
                        .look = look,
                        .left = corner.x,
                        .top = corner.y,
                        .pixel_size = 1 / view.scale,
                        .split_x = static_cast<int>(look.split * canvas.width),
                        .samples = static_cast<int>(std::clamp(std::ceil(1 / view.scale), 1.0, most_samples)),
                        .grid = view.grid && view.scale >= least_scale_for_grid};

  // A stack that goes through the GPU in bands is painted where it stays.
  const bool at_home = canvas.where == run.home();
  const int width = canvas.width;
  BorrowedScratch scratch(context);
  Pixel* const pixels = at_home ? canvas.pixels() : scratch->reserve<Pixel>(run.home(), Index{width} * canvas.height);
  for_each(run.home(), width, canvas.height, context,
           [=] HOST_DEVICE(Index x, Index y) { pixels[y * width + x] = to_pixel(painter(x, y)); });
  if (!at_home) context.copy(Where::device, canvas.pixels(), pixels, canvas.bytes());
}

}  // namespace warpscope::stack
