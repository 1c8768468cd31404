#pragma once

#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "workloads/nearest/model/problem.hpp"

namespace warpscope::nearest {

struct Weighing {
  std::shared_ptr<const Problem> problem;
  std::vector<double> weights;
  // An even choice of the samples, few enough to plot.
  std::vector<double> plotted_radii;
  std::vector<double> plotted_weights;
  double ceiling = 0;  // of the plot. The huge cells at a pattern's rim would flatten the rest
};

// Keeps the weights of the problem on show. It computes them on a thread of its own, so they may lag behind.
class Weigher {
 public:
  // Once a frame.
  void follow(const std::shared_ptr<const Problem>& problem);

  // Its problem is null until the first is done.
  [[nodiscard]] const Weighing& latest() const { return latest_; }

 private:
  Weighing latest_;
  std::future<Weighing> coming_;
  std::jthread thread_;
};

}  // namespace warpscope::nearest
