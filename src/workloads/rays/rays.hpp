#pragma once

#include "engine/model/workload.hpp"
#include "engine/spread/spread_job.hpp"

namespace warpscope::rays {

// Radar cross-section by shooting and bouncing rays, as the engine sees it.
class RaysWorkload : public Spreadable {
 public:
  RaysWorkload();

  [[nodiscard]] std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const override;
  [[nodiscard]] std::shared_ptr<const Problem> adjust(const Problem& previous, const Values& values) const override;
  [[nodiscard]] Values values_to_open(const std::string& path) const override;

  // The digest holds a std::shared_ptr<const Results>.
  [[nodiscard]] std::any digest(const Run& run, Context& context) const override;
  void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const override;
  [[nodiscard]] int line_count(const View& view) const override;
  [[nodiscard]] Region world(const Run& run) const override;
  [[nodiscard]] Region opening_view(const Problem& problem, const Run& run) const override;

  [[nodiscard]] Json report(const Problem& problem, const Run& run, Context& context) const override;

  [[nodiscard]] std::shared_ptr<const Problem> prepare_to_spread(const Values& values) const override {
    return prepare(values, {});
  }
  [[nodiscard]] std::unique_ptr<SpreadJob> spread(std::shared_ptr<const Problem> problem, const Candidate& candidate,
                                                  Context& context, Team& team) const override;
};

}  // namespace warpscope::rays
