#include "workloads/genes/genes.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "workloads/genes/impl/implementations.hpp"
#include "workloads/genes/io/network_file.hpp"
#include "workloads/genes/io/results.hpp"
#include "workloads/genes/jobs.hpp"
#include "workloads/genes/model/embedded.hpp"
#include "workloads/genes/model/states.hpp"
#include "workloads/genes/paint/look.hpp"
#include "workloads/genes/paint/paint.hpp"
#include "workloads/genes/parameters.hpp"
#include "workloads/genes/prepare.hpp"
#include "workloads/genes/runs/fit_run.hpp"
#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {
namespace {

void add_fit(Json& report, const FitRun& run) {
  const Network& network = *run.problem().network;
  report["generations"] = run.step();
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
}

void add_states(Json& report, const EnsembleRun& run, Context& context) {
  const GenesProblem& problem = run.problem();
  const States states =
      find_states(problem, download(run, run.levels(), context), find_moving(run, problem.runs, context));
  report["time"] = problem.time_at(run.step());
  report["states"] = states.runs.size();
  report["unsettled"] = states.unsettled;
  report["shares"] = Json::array();
  for (const auto& runs : states.runs) report["shares"].push_back(static_cast<double>(runs.size()) / problem.runs);
}

}  // namespace

GenesWorkload::GenesWorkload()
    : Workload({.name = "genes",
                .title = "Genes",
                .summary = "Integrate a gene network for many parameter sets and starts, or fit its weights",
                .step_name = "step",
                .rate_unit = "gene-steps/s",
                .item_name = "gene",
                .arithmetic = gpu::Arithmetic::fp32,
                .evolves = true,
                .extensions = {".topo", ".tpo", ".tsv", ".csv", ".sif", ".topo.gz", ".tsv.gz", ".sif.gz"},
                .parameters = parameters(),
                .look = look_parameters(),
                .implementations = implementations(),
                .files = embedded_files()}) {}

std::shared_ptr<const Problem> GenesWorkload::prepare(const Values& values, std::stop_token stop) const {
  return make_problem(values, nullptr, stop);
}

std::shared_ptr<const Problem> GenesWorkload::adjust(const Problem& previous, const Values& values) const {
  return make_problem(values, &as_genes(previous));
}

// A small network is opened to see an ensemble of it.
Values GenesWorkload::values_to_open(const std::string& path) const {
  constexpr std::uintmax_t runs_times_bytes = 4'000'000;
  std::error_code unreadable;
  const std::uintmax_t runs =
      runs_times_bytes / std::max<std::uintmax_t>(std::filesystem::file_size(path, unreadable), 1);
  return {{"network", path}, {"runs", runs < 50 ? 1 : std::min<std::int64_t>(static_cast<std::int64_t>(runs), 2000)}};
}

std::vector<Job> GenesWorkload::presets(Where where) const { return genes::presets(where); }
std::vector<Job> GenesWorkload::bench_jobs(Where where) const { return genes::bench_jobs(where); }
std::vector<Job> GenesWorkload::verify_jobs() const { return genes::verify_jobs(); }
Values GenesWorkload::small_job_like(const Problem& problem) const { return genes::small_job_like(as_genes(problem)); }
std::vector<Job> GenesWorkload::size_sweep(const Problem& problem) const {
  return genes::size_sweep(as_genes(problem));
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

Json GenesWorkload::report(const Problem& any_problem, const Run& run, Context& context) const {
  const GenesProblem& problem = as_genes(any_problem);
  Json report{{"genes", problem.genes()}, {"edges", problem.network->edges()}};
  if (problem.fit) {
    add_fit(report, static_cast<const FitRun&>(run));
    return report;
  }
  report["runs"] = problem.runs;
  if (!problem.activation_only) add_states(report, static_cast<const EnsembleRun&>(run), context);
  return report;
}

void GenesWorkload::check_output_name(const std::filesystem::path& path) const {
  const std::string extension = extension_of(path);
  for (const char* other : {".png", ".json", ".npy", ".xlsx", ".xls", ".sif", ".gz"}) {
    if (extension == other) {
      throw BadInput(fmt::format("{}: genes does not write {}; end the name in .csv, or for a fit in .topo too",
                                 path.string(), other));
    }
  }
}

void GenesWorkload::save(const Problem& any_problem, const Run& run, const std::filesystem::path& path,
                         Context& context) const {
  const GenesProblem& problem = as_genes(any_problem);
  if (problem.fit) {
    write_network(*problem.network, static_cast<const FitRun&>(run).best_weights(), path);
    return;
  }
  const auto& ensemble = static_cast<const EnsembleRun&>(run);
  write_levels(ensemble, problem.activation_only ? ensemble.second_field() : ensemble.levels(), path, context);
}

void GenesWorkload::check_further_name(const Parameter& /*output*/, const std::filesystem::path& path) const {
  check_output_name(path);
}

void GenesWorkload::save_further(const Parameter& output, const Problem& any_problem, const Run& run,
                                 const std::filesystem::path& path, Context& context) const {
  const GenesProblem& problem = as_genes(any_problem);
  const std::int64_t last_step = problem.fit ? problem.fit->moments() - 1 : run.step();
  std::unique_ptr<EnsembleRun> again;
  if (problem.fit) {
    again = static_cast<const FitRun&>(run).best_ensemble();
  } else if (output.name == "courses") {
    again = static_cast<const EnsembleRun&>(run).twin(problem);
    again->draw_starts();
    again->set_step(0);
  }
  if (output.name == "courses") {
    write_courses(*again, problem.activation_only ? 0 : last_step, path, context);
    return;
  }
  if (again) again->advance_to(last_step);
  const auto write = output.name == "states" ? write_states : write_activations;
  write(again ? *again : static_cast<const EnsembleRun&>(run), path, context);
}

}  // namespace warpscope::genes
