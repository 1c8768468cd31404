#pragma once

#include <vector>

#include "engine/model/implementation.hpp"
#include "engine/model/knobs.hpp"
#include "workloads/genes/runs/fit_run.hpp"

// Each implementation is defined in the file of its name in impl/, except that thrust.cu also has thrust-cpu.
namespace warpscope::genes {

Implementation reference_implementation();
Implementation thrust_cpu_implementation();
Implementation cpu_implementation();
Implementation global_implementation();
Implementation shared_implementation();
Implementation thrust_implementation();
Implementation resident_implementation();
Implementation tuned_implementation();

inline std::vector<Implementation> implementations() {
  return {reference_implementation(), thrust_cpu_implementation(), cpu_implementation(),      global_implementation(),
          shared_implementation(),    thrust_implementation(),     resident_implementation(), tuned_implementation()};
}

template <class Derived>
std::unique_ptr<EnsembleRun> make(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  return std::make_unique<Derived>(std::move(problem), knobs, context);
}

// For an implementation with two methods: a FusedRun for the problems that Fused::suits(), and a StageByStageRun for
// the rest.
template <class Fused, class ByStage>
std::unique_ptr<EnsembleRun> make_either(std::shared_ptr<const Problem> problem, const Values& knobs,
                                         Context& context) {
  const bool fused = !as_genes(*problem).activation_only && Fused::suits(as_genes(*problem));
  return (fused ? make<Fused> : make<ByStage>)(std::move(problem), knobs, context);
}

template <class Fused, class ByStage>
double memory_of_either(const Problem& problem) {
  const bool fused = !as_genes(problem).activation_only && Fused::suits(as_genes(problem));
  return fused ? Fused::memory_bytes(problem) : ByStage::memory_bytes(problem);
}

// Turns a maker of ensembles into an Implementation::start, which also handles a fit.
template <EnsembleRun::Maker maker>
std::unique_ptr<Run> started(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  return start_with(maker, std::move(problem), knobs, context);
}

inline Parameter gene_block_knob(std::int64_t initial) {
  return block_knob(initial, {"32", "64", "128", "256", "512"});
}

}  // namespace warpscope::genes
