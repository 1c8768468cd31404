#pragma once

#include "engine/model/workload.hpp"
#include "engine/spread/spread_job.hpp"

namespace warpscope::genes {

// Ensembles of gene-network ODEs, as the engine sees them.
class GenesWorkload : public Spreadable {
 public:
  GenesWorkload();

  [[nodiscard]] std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const override;
  [[nodiscard]] std::shared_ptr<const Problem> adjust(const Problem& previous, const Values& values) const override;
  [[nodiscard]] Values values_to_open(const std::string& path) const override;

  void seed(const Problem& problem, Run& run, Context& context) const override;
  [[nodiscard]] std::any digest(const Run& run, Context& context) const override;
  void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const override;
  [[nodiscard]] Region world(const Run& run) const override;

  [[nodiscard]] Json report(const Problem& problem, const Run& run, Context& context) const override;

  [[nodiscard]] std::shared_ptr<const Problem> prepare_to_spread(const Values& values) const override;
  [[nodiscard]] std::string why_whole(const Problem& problem, bool needs_picture) const override;
  void require_whole(const Problem& problem) const override;
  [[nodiscard]] std::shared_ptr<const Problem> largest_piece(std::shared_ptr<const Problem> problem) const override;
  [[nodiscard]] std::unique_ptr<SpreadJob> spread(std::shared_ptr<const Problem> problem, const Candidate& candidate,
                                                  Context& context, Team& team) const override;
};

}  // namespace warpscope::genes
