#include "workloads/genes/outputs.hpp"

#include <array>

#include "core/files/output_name.hpp"
#include "workloads/genes/io/network_file.hpp"
#include "workloads/genes/io/results.hpp"
#include "workloads/genes/runs/fit_run.hpp"
#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {
namespace {

void check_table_name(const std::filesystem::path& path) { require_format(path, {".csv"}, "a table of genes"); }

// The result is a network only in a fit, so until the problem is known, either kind of name will do.
void check_network_name(const std::filesystem::path& path) {
  require_format(path, {".csv", ".topo", ".tpo", ".tsv"}, "a table of genes or a fitted network");
}

void check_result_name(const Problem& problem, const std::filesystem::path& path) {
  if (!as_genes(problem).fit) check_table_name(path);
}

void save_result(const Problem& any_problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const GenesProblem& problem = as_genes(any_problem);
  if (problem.fit) {
    write_network(*problem.network, static_cast<const FitRun&>(run).best_weights(), path);
    return;
  }
  const auto& ensemble = static_cast<const EnsembleRun&>(run);
  const float* const values = problem.activation_only ? ensemble.second_field() : ensemble.levels();
  write_levels(*problem.network, download(ensemble, values, context), path);
}

void save_courses_of(EnsembleRun& run, std::int64_t last_step, const std::filesystem::path& path, Context& context) {
  write_courses(run.problem(), std::array{&run}, last_step, alone(), path, context);
}

void save_states_of(const EnsembleRun& run, const std::filesystem::path& path, Context& context) {
  const Levels levels = download(run, run.levels(), context);
  const States states = StateFinder(run.problem()).find(levels, find_moving(run, levels.runs, context));
  write_states(run.problem(), levels, states, path);
}

void save_activations_of(const EnsembleRun& run, const std::filesystem::path& path, Context& context) {
  write_activations(
      *run.problem().network, download(run, run.levels(), context), [&](const auto& visit) { visit(run); }, path,
      context);
}

// A run does not store its earlier steps, so they are computed again.
void save_courses(const Problem& any_problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const GenesProblem& problem = as_genes(any_problem);
  if (problem.fit) {
    save_courses_of(*static_cast<const FitRun&>(run).best_ensemble(), problem.fit->time_points() - 1, path, context);
    return;
  }
  const std::unique_ptr<EnsembleRun> again = static_cast<const EnsembleRun&>(run).start_another(problem);
  again->draw_starts();
  again->set_step(0);
  save_courses_of(*again, problem.activation_only ? 0 : run.step(), path, context);
}

// Calls `write` on the ensemble in its present state. For a fit, it uses the best solution at the last measured time.
template <auto write>
void save_of_ensemble(const Problem& any_problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const GenesProblem& problem = as_genes(any_problem);
  if (!problem.fit) {
    write(static_cast<const EnsembleRun&>(run), path, context);
    return;
  }
  const std::unique_ptr<EnsembleRun> best = static_cast<const FitRun&>(run).best_ensemble();
  best->advance_to(problem.fit->time_points() - 1);
  write(*best, path, context);
}

}  // namespace

std::vector<Output> outputs() {
  return {
      {.check_name = check_network_name, .save = save_result, .check_result = check_result_name},
      {"courses", "Save the time courses as CSV", check_table_name, save_courses},
      {"states", "Save the distinct steady states and their shares as CSV", check_table_name,
       save_of_ensemble<save_states_of>},
      {"activations", "Save the final activations as CSV", check_table_name, save_of_ensemble<save_activations_of>}};
}

}  // namespace warpscope::genes
