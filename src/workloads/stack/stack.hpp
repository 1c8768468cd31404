#pragma once

#include "engine/model/workload.hpp"
#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

// What digest() returns once the result is complete: a sample of its values, for the histogram.
using ResultSample = std::shared_ptr<const ChannelSamples>;

// Sorting and combining an image stack along z, as the engine sees it.
class StackWorkload : public Workload {
 public:
  StackWorkload();

  [[nodiscard]] std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const override;
  [[nodiscard]] std::shared_ptr<const Problem> adjust(const Problem& previous, const Values& values) const override;

  [[nodiscard]] std::any digest(const Run& run, Context& context) const override;
  void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const override;
  [[nodiscard]] Region world(const Run& run) const override;
  [[nodiscard]] std::int64_t shown_plane(const Problem& problem, const View& view) const override;

  [[nodiscard]] Json report(const Problem& problem, const Run& run, Context& context) const override;
};

}  // namespace warpscope::stack
