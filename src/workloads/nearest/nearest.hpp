#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::nearest {

// The squared distance from each point of a grid to the nearest sample of a pattern.
class NearestWorkload : public Workload {
 public:
  NearestWorkload();

  [[nodiscard]] std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const override;
  [[nodiscard]] std::shared_ptr<const Problem> adjust(const Problem& previous, const Values& values) const override;
  [[nodiscard]] bool recognises(const std::filesystem::path& path) const override;

  [[nodiscard]] std::vector<double> take_readings(const Run& run, Context& context) const override;
  // A Gap, or nothing while the map is unfinished.
  [[nodiscard]] std::any digest(const Run& run, Context& context) const override;
  void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const override;

  [[nodiscard]] Json report(const Problem& problem, const Run& run, Context& context) const override;
};

}  // namespace warpscope::nearest
