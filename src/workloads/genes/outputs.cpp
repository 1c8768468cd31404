#include "workloads/genes/outputs.hpp"

#include "core/files/output_name.hpp"
#include "workloads/genes/io/network_file.hpp"
#include "workloads/genes/io/results.hpp"
#include "workloads/genes/runs/fit_run.hpp"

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
  write_levels(ensemble, problem.activation_only ? ensemble.second_field() : ensemble.levels(), path, context);
}

// A run does not store its earlier steps, so they are computed again.
void save_courses(const Problem& any_problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const GenesProblem& problem = as_genes(any_problem);
  if (problem.fit) {
    write_courses(*static_cast<const FitRun&>(run).best_ensemble(), problem.fit->time_points() - 1, path, context);
    return;
  }
  const std::unique_ptr<EnsembleRun> again = static_cast<const EnsembleRun&>(run).start_another(problem);
  again->draw_starts();
  again->set_step(0);
  write_courses(*again, problem.activation_only ? 0 : run.step(), path, context);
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
  return {{.check_name = check_network_name, .save = save_result, .check_result = check_result_name},
          {"courses", "Save the time courses as CSV", check_table_name, save_courses},
          {"states", "Save the distinct steady states and their shares as CSV", check_table_name,
           save_of_ensemble<write_states>},
          {"activations", "Save the final activations as CSV", check_table_name, save_of_ensemble<write_activations>}};
}

}  // namespace warpscope::genes
