#include "workloads/genes/runs/sample.hpp"

#include "workloads/genes/runs/ensemble_kernels.hpp"
#include "workloads/genes/runs/fit_run.hpp"

namespace warpscope::genes {
namespace {

constexpr std::int64_t word_bytes = 4;

void fetch(std::vector<float>& values, const float* from, Where where, const Context& context) {
  context.copy(where, values.data(), from, std::ssize(values) * word_bytes);
  context.finish(where);
}

}  // namespace

const GenesProblem& problem_of(const Run& run) {
  const auto* fit = dynamic_cast<const FitRun*>(&run);
  return fit != nullptr ? fit->problem() : static_cast<const EnsembleRun&>(run).problem();
}

Sample take_sample(const Run& any_run, Context& context) {
  if (const auto* fit = dynamic_cast<const FitRun*>(&any_run))
    return {.step = fit->step(),
            .residual = fit->residual(),
            .weights = fit->best_weights(),
            .courses = fit->leading_courses()};

  constexpr int most_runs = 1024;
  constexpr int most_levels = 32 * most_runs;
  const auto& run = static_cast<const EnsembleRun&>(any_run);
  const GenesProblem& problem = run.problem();
  const auto genes = static_cast<int>(problem.watched.size());
  const int runs = std::min({problem.runs, most_runs, most_levels / genes});
  Sample sample{run.step(), Levels(genes, runs)};

  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  int* const watched = scratch->reserve<int>(run.where(), genes);
  auto* const rows = second_scratch->reserve<float>(run.where(), most_levels);
  context.copy(run.where(), watched, problem.watched.data(), genes * word_bytes);
  gather_rows({run.where(), context}, run.model(), run.levels(), watched, genes, runs, rows);
  fetch(sample.levels.values, rows, run.where(), context);
  if (genes == problem.genes()) sample.moving = find_moving(run, runs, context);
  return sample;
}

Levels download(const EnsembleRun& run, const float* values, const Context& context) {
  Levels levels(run.problem().genes(), run.problem().runs);
  fetch(levels.values, values, run.where(), context);
  return levels;
}

std::vector<float> find_moving(const EnsembleRun& run, int runs, Context& context) {
  constexpr double slowest = 1e-4;  // a run has settled if no level changes by this fraction in a decay time
  BorrowedScratch scratch(context);
  auto* const flags = scratch->reserve<float>(run.where(), runs);
  context.fill_with_zeros(run.where(), flags, runs * word_bytes);
  mark_moving({run.where(), context}, run.model(), run.levels(), runs, slowest * run.problem().constants.d,
              run.problem().usual_level(), flags);
  std::vector<float> moving(runs);
  fetch(moving, flags, run.where(), context);
  return moving;
}

}  // namespace warpscope::genes
