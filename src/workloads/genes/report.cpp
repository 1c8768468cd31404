#include "workloads/genes/report.hpp"

#include <nlohmann/json.hpp>

namespace warpscope::genes {
namespace {

Json network_report(const Network& network) { return {{"genes", network.genes()}, {"edges", network.edges()}}; }

}  // namespace

Json fit_report(const FitRun& run) {
  const Network& network = *run.problem().network;
  Json report = network_report(network);
  report["generations"] = run.step();
  report["experiments"] = run.fit().experiments();
  report["measurements"] = run.fit().courses->observations.size();
  report["residual"] = run.residual();
  const std::vector<double> weights = run.best_weights();
  for (int line = 0; line < network.edges(); ++line) {
    const int edge = network.edge_on_line(line);
    report["weights"].push_back({{"source", network.names[network.source[edge]]},
                                 {"target", network.names[network.target(edge)]},
                                 {"type", network.inhibits(edge) ? 2 : 1},
                                 {"weight", weights[edge]}});
  }
  return report;
}

Json ensemble_report(const GenesProblem& problem, std::int64_t step, const States* states) {
  Json report = network_report(*problem.network);
  report["runs"] = problem.runs;
  if (states == nullptr) return report;
  std::int64_t unstable = 0;
  Json shares = Json::array();
  Json stability = Json::array();
  for (const State& state : states->list) {
    if (!state.stable) unstable += state.count;
    shares.push_back(static_cast<double>(state.count) / problem.runs);
    stability.push_back(state.stable ? "stable" : "unstable");
  }
  report["time"] = problem.time_at(step);
  report["states"] = states->list.size();
  report["unsettled"] = states->unsettled;
  report["unstable"] = unstable;
  report["shares"] = std::move(shares);
  report["stability"] = std::move(stability);
  return report;
}

}  // namespace warpscope::genes
