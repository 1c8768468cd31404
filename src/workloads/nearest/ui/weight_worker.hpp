#pragma once

#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "workloads/nearest/model/problem.hpp"

namespace warpscope::nearest {

// The Voronoi weights of one problem, and what is needed to plot them.
struct WeightResult {
  std::shared_ptr<const Problem> problem;
  std::vector<double> weights;
  // An evenly spread subset of the samples and those of the largest weights, small enough to plot.
  std::vector<double> plotted_radii;
  std::vector<double> plotted_weights;
  double usual = 0;  // nineteen weights in twenty are no larger
};

// Computes the weights of the problem on show, on a thread of its own. The result may lag behind the problem.
class WeightWorker {
 public:
  // Call this once a frame. It collects a finished result, and starts a computation if the problem has changed.
  void follow(const std::shared_ptr<const Problem>& problem);

  // The result's `problem` is null until the first computation is done.
  [[nodiscard]] const WeightResult& latest() const { return latest_; }

 private:
  WeightResult latest_;
  std::future<WeightResult> coming_;
  std::jthread thread_;
};

}  // namespace warpscope::nearest
