#include "workloads/nearest/ui/weight_worker.hpp"

#include <cmath>

#include "core/random.hpp"
#include "core/statistics.hpp"
#include "render/window.hpp"
#include "workloads/nearest/model/weights.hpp"

namespace warpscope::nearest {
namespace {

WeightResult compute_weights(const std::shared_ptr<const Problem>& problem, const std::stop_token& stop) {
  constexpr std::int64_t most_plotted = 2500;
  const NearestProblem& nearest = as_nearest(*problem);
  WeightResult result{problem, weights_of(nearest, nearest.count(), stop)};
  // Takes one sample at random from each stride. A fixed offset could meet every shot at the same radius.
  const std::int64_t stride = divide_up(nearest.count(), most_plotted);
  for (std::int64_t first = 0; first < nearest.count(); first += stride) {
    const std::size_t i = first + scramble(first) % std::min(stride, nearest.count() - first);
    result.plotted_radii.push_back(std::hypot((*nearest.samples)[i].x, (*nearest.samples)[i].y));
    result.plotted_weights.push_back(result.weights[i]);
  }
  const double largest = quantile(result.plotted_weights, 1);
  const double usual = quantile(result.plotted_weights, 0.95);
  result.ceiling = 1.1 * (usual > 0 ? std::min(largest, 2 * usual) : largest);
  return result;
}

}  // namespace

// A computation is never cancelled for a newer problem, because then none would finish while a slider moves.
void WeightWorker::follow(const std::shared_ptr<const Problem>& problem) {
  if (coming_.valid()) {
    if (coming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    latest_ = coming_.get();
  }
  if (latest_.problem == problem) return;
  std::promise<WeightResult> promise;
  coming_ = promise.get_future();
  thread_ = std::jthread([problem, promise = std::move(promise)](const std::stop_token& stop) mutable {
    try {
      promise.set_value(compute_weights(problem, stop));
    } catch (const std::bad_alloc&) {
      promise.set_value({problem});
    }
    if (!stop.stop_requested()) render::Window::wake();
  });
}

}  // namespace warpscope::nearest
