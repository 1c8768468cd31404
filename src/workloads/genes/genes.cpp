#include "workloads/genes/genes.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/digest.hpp"
#include "workloads/genes/impl/implementations.hpp"
#include "workloads/genes/jobs.hpp"
#include "workloads/genes/model/embedded.hpp"
#include "workloads/genes/model/states.hpp"
#include "workloads/genes/outputs.hpp"
#include "workloads/genes/paint/look.hpp"
#include "workloads/genes/paint/paint.hpp"
#include "workloads/genes/parameters.hpp"
#include "workloads/genes/prepare.hpp"
#include "workloads/genes/report.hpp"
#include "workloads/genes/runs/fit_run.hpp"
#include "workloads/genes/runs/sample.hpp"
#include "workloads/genes/spread_ensemble.hpp"

namespace warpscope::genes {
namespace {

// A saved state has a row for each gene, in the file's order, and a fit's state is a search against its measurements.
std::string digest_of_files(const Problem& any_problem) {
  const GenesProblem& problem = as_genes(any_problem);
  if (problem.input_files.empty()) return {};
  const Network& network = *problem.network;
  Digest digest;
  for (const std::string& name : network.names) digest.add(name);
  for (const int edge : network.first) digest.add(edge);
  for (const int gene : network.source) digest.add(gene);
  for (const float weight : network.given) digest.add(weight);
  if (problem.fit) {
    for (const double time : problem.fit->courses->times) digest.add(time);
    for (const auto& [experiment, time_point, gene, level] : problem.fit->courses->observations)
      digest.add(experiment, time_point, gene, level);
  }
  return std::move(digest).finish();
}

double core_seconds(const Problem& problem) { return 5e-10 * as_genes(problem).terms_to_evaluate(); }

}  // namespace

GenesWorkload::GenesWorkload()
    : Spreadable({.name = "genes",
                  .title = "Genes",
                  .summary = "Integrate a gene network for many parameter sets and starts, or fit its weights",
                  .step_name = "step",
                  .rate_unit = "gene-steps/s",
                  .item_name = "gene",
                  .arithmetic = gpu::Arithmetic::fp32,
                  .stepping = &evolving(),
                  .extensions = {".topo", ".tpo", ".tsv", ".csv", ".sif", ".topo.gz", ".tsv.gz", ".sif.gz"},
                  .parameters = parameters(),
                  .look = look_parameters(),
                  .implementations = implementations(),
                  .jobs = job_lists(),
                  .outputs = outputs(),
                  .scene_input = {.digest = digest_of_files},
                  .host_estimate = {core_seconds},
                  .files = embedded_files()}) {}

std::shared_ptr<const Problem> GenesWorkload::prepare(const Values& values, std::stop_token stop) const {
  return make_problem(values, nullptr, stop);
}

std::shared_ptr<const Problem> GenesWorkload::adjust(const Problem& previous, const Values& values) const {
  return make_problem(values, &as_genes(previous));
}

// A network that is opened in the window gets more runs the smaller its file is, so that a small one shows an ensemble.
Values GenesWorkload::values_to_open(const std::string& path) const {
  constexpr std::uintmax_t runs_times_bytes = 4'000'000;
  std::error_code unreadable;
  const std::uintmax_t runs =
      runs_times_bytes / std::max<std::uintmax_t>(std::filesystem::file_size(path, unreadable), 1);
  return {{"network", path}, {"runs", runs < 50 ? 1 : std::min<std::int64_t>(static_cast<std::int64_t>(runs), 2000)}};
}

void GenesWorkload::seed(const Problem& problem, Run& run, Context& /*context*/) const {
  if (as_genes(problem).fit) {
    static_cast<FitRun&>(run).start_search();
  } else {
    static_cast<EnsembleRun&>(run).draw_starts();
  }
}

std::any GenesWorkload::digest(const Run& run, Context& context) const {
  return std::make_shared<const Sample>(take_sample(run, context));
}

void GenesWorkload::paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const {
  paint_run(run, view, canvas, context);
}

Region GenesWorkload::world(const Run& run) const { return world_of(problem_of(run)); }

Json GenesWorkload::report(const Problem& any_problem, const Run& any_run, Context& context) const {
  const GenesProblem& problem = as_genes(any_problem);
  if (problem.fit) return fit_report(static_cast<const FitRun&>(any_run));
  if (problem.activation_only) return ensemble_report(problem, any_run.step(), nullptr);
  const auto& run = static_cast<const EnsembleRun&>(any_run);
  const States states =
      StateFinder(problem).find(download(run, run.levels(), context), find_moving(run, problem.runs, context));
  return ensemble_report(problem, run.step(), &states);
}

std::shared_ptr<const Problem> GenesWorkload::prepare_to_spread(const Values& values) const {
  return make_problem_of_any_size(values);
}

std::string GenesWorkload::why_whole(const Problem& any_problem, bool needs_picture) const {
  const GenesProblem& problem = as_genes(any_problem);
  if (problem.fit) return "a fit";
  if (problem.activation_only) return "--op activation";
  if (problem.runs == 1) return "a single run";
  return needs_picture ? "an ensemble with --screenshot" : "";
}

void GenesWorkload::require_whole(const Problem& problem) const { require_one_piece(as_genes(problem)); }

std::shared_ptr<const Problem> GenesWorkload::largest_piece(std::shared_ptr<const Problem> problem) const {
  return std::make_shared<const GenesProblem>(as_genes(*problem).piece(0, most_runs_a_piece(as_genes(*problem))));
}

std::unique_ptr<SpreadJob> GenesWorkload::spread(std::shared_ptr<const Problem> problem, const Candidate& candidate,
                                                 Context& context, Team& team) const {
  return spread_ensemble(*this, std::static_pointer_cast<const GenesProblem>(std::move(problem)), candidate, context,
                         team);
}

}  // namespace warpscope::genes
