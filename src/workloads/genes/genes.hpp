#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::genes {

// Ensembles of gene-network ODEs, as the engine sees them.
class GenesWorkload : public Workload {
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
};

}  // namespace warpscope::genes
