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
  const std::vector<double>& weights = result.weights;
  const auto plot = [&](std::int64_t i) {
    result.plotted_radii.push_back(std::hypot((*nearest.samples)[i].x, (*nearest.samples)[i].y));
    result.plotted_weights.push_back(weights[i]);
  };
  // Takes one sample at random from each stride. A fixed offset could meet every shot at the same radius.
  const std::int64_t count = std::ssize(weights);
  const std::int64_t stride = divide_up(nearest.count(), most_plotted);
  for (std::int64_t first = 0; first < count; first += stride)
    plot(first + static_cast<std::int64_t>(scramble(first) % std::min(stride, count - first)));
  if (weights.empty()) return result;
  result.usual = quantile(result.plotted_weights, 0.95);

  // The few largest are the likeliest to be missed, and matter most.
  const double largest_picked = quantile(result.plotted_weights, 1);
  for (std::int64_t first = 0; first < count; first += stride) {
    const auto largest = std::max_element(weights.begin() + first, weights.begin() + std::min(first + stride, count));
    if (*largest > largest_picked) plot(largest - weights.begin());
  }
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
