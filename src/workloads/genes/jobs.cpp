#include "workloads/genes/jobs.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {
namespace {

Values ensemble(const std::string& name, std::int64_t runs, const char* set = "") {
  return {{"network", "builtin:" + name}, {"runs", runs}, {"set", set}};
}

Values random_job(std::int64_t genes, double inhibitors, std::int64_t runs = 1, const char* set = "") {
  return {{"network", "builtin:random"}, {"genes", genes}, {"inhibitors", inhibitors}, {"runs", runs}, {"set", set}};
}

Values with(Values values, const Values& more) {
  for (const auto& [name, value] : more.entries()) values.set(name, value);
  return values;
}

Values for_steps(const Values& values, std::int64_t steps, double interval) {
  return with(values, {{"time", static_cast<double>(steps) * interval}, {"interval", to_text(interval)}});
}

Values activation(const Values& values) { return with(values, {{"op", "activation"}}); }

Values cascade_fit() { return {{"network", "builtin:cascade"}, {"fit", "builtin:cascade"}, {"set", "r=2"}}; }

std::vector<Job> presets_of_sizes(std::int64_t runs, std::int64_t genes, std::int64_t population) {
  return {{"Repressilator", ensemble("repressilator", runs, "r=6,spread=1.3")},
          {"Toggle switch", with(ensemble("toggle", runs, "r=3,spread=1.4"), {{"interval", "0.1"}})},
          {"Two teams", with(ensemble("teams", runs / 4), {{"interval", "0.04"}})},
          {"Large network", with(random_job(genes, 0.5), {{"interval", "0.02"}})},
          {"Fit the weights", with(cascade_fit(), {{"population", population}})}};
}

std::vector<Job> presets(Where where) {
  return where == Where::device ? presets_of_sizes(200'000, 1 << 15, 128) : presets_of_sizes(3000, 1 << 12, 24);
}

std::vector<Job> simulated_presets() { return presets_of_sizes(256, 512, 8); }

bool suits_simulator(const Problem& any_problem) {
  const GenesProblem& problem = as_genes(any_problem);
  return std::int64_t{problem.runs} * (problem.network->edges() + problem.genes()) <= 20'000;
}

std::vector<Job> bench_jobs(Where where) {
  const std::int64_t genes = where == Where::device ? 1 << 20 : 1 << 16;
  const std::int64_t runs = where == Where::device ? 1'000'000 : 1000;
  return {{fmt::format("activation of {} genes with heavy-tailed in-degree", format_count(genes)),
           activation(random_job(genes, 0))},
          {fmt::format("{} runs of 22 genes and 82 edges, to time 50", format_count(runs)),
           with(ensemble("teams", runs), {{"time", 50.0}})}};
}

// Every level must agree.
std::vector<Job> with_no_strays(const std::vector<Values>& cases) {
  std::vector<Job> jobs;
  jobs.reserve(cases.size());
  for (const Values& values : cases) jobs.push_back({to_text(values), with(values, {{"strays", 0.0}})});
  return jobs;
}

// These jobs lie just either side of each boundary in the implementations: a vector, a warp and a block of runs; the
// networks that fit in registers and in shared memory; lists that are empty, or longer than a piece or a chunk; and a
// tile's window of sources.
std::vector<Job> verify_jobs() {
  const std::vector<Values> cases = {
      for_steps(ensemble("toggle", 1, "r=3"), 7, 0.9),
      for_steps(ensemble("toggle", 8225, "r=3"), 3, 0.3),
      for_steps(ensemble("toggle", 17, "r=1200,d=400,n=3"), 5, 0.004),
      with(ensemble("repressilator", 65, "r=8,k=1,n=2.5"), {{"time", 6.35}, {"interval", "1"}}),
      for_steps(ensemble("teams", 257), 5, 0.5),
      with(for_steps(ensemble("teams", 31, "r=2,e=0.6"), 4, 1), {{"hold", "A1=high,miR-b1=off"}}),
      for_steps(ensemble("cascade", 33, "r=1000,k=10,n=12"), 3, 0.4),
      for_steps(random_job(1, 0), 3, 1),
      for_steps(random_job(33, 0.9, 258), 2, 0.1),
      for_steps(random_job(131, 0.5, 37), 2, 0.1),
      for_steps(random_job(1001, 1, 3), 2, 0.1),
      with(for_steps(random_job(5003, 0.3), 3, 0.2), {{"hold", "g5002=0.5"}}),
      for_steps(random_job(2501, 0.9, 3, "n=1.5"), 2, 0.1),
      activation(ensemble("teams", 101)),
      activation(random_job(1023, 0.95, 2, "n=3")),
      activation(random_job(263'001, 0)),
      with(cascade_fit(), {{"population", std::int64_t{19}}, {"generations", std::int64_t{2}}})};
  return with_no_strays(cases);
}

std::vector<Job> simulated_verify_jobs() {
  return with_no_strays({for_steps(ensemble("toggle", 1, "r=3"), 2, 0.2),
                         for_steps(ensemble("repressilator", 35, "r=8,k=1,n=2.5"), 2, 0.1),
                         for_steps(random_job(131, 0.5, 3), 1, 0.02), for_steps(random_job(701, 0.3), 1, 0.02),
                         activation(random_job(1023, 0.5, 2, "n=3"))});
}

Values small_job_like(const Problem& any_problem) {
  const GenesProblem& problem = as_genes(any_problem);
  constexpr std::int64_t most_terms = 30'000;
  Values values = with(problem.settings, {{"strays", 0.0}});
  if (problem.fit) return with(values, {{"population", std::int64_t{9}}, {"generations", std::int64_t{1}}});
  if (values.has("genes") && problem.genes() > 3001) {
    values.set("genes", std::int64_t{3001});
    for (const char* with_names : {"start", "hold", "watch"}) values.erase(with_names);
  }
  const std::int64_t runs = std::clamp<std::int64_t>(most_terms / (problem.network->edges() + problem.genes()), 2, 257);
  values.set("runs", std::min<std::int64_t>(problem.runs, runs));
  return problem.activation_only ? values : for_steps(values, 3, 0.1 / problem.constants.d);
}

// A single run of a generated network is swept over the number of genes. Any other problem is swept over the number of
// runs, up to a limit on its size.
std::vector<Job> size_sweep(const Problem& any_problem) {
  const GenesProblem& problem = as_genes(any_problem);
  Values values = problem.settings;
  for (const char* name : {"time", "fit", "population", "generations"}) values.erase(name);
  std::vector<Job> jobs;
  if (values.has("genes") && problem.runs == 1) {
    for (const char* with_names : {"start", "hold", "watch"}) values.erase(with_names);
    for (std::int64_t genes = 16; genes <= 1 << 20; genes *= 4)
      jobs.push_back({format_count(genes) + " genes", with(values, {{"genes", genes}})});
    return jobs;
  }
  const std::int64_t terms = problem.network->edges() + problem.network->lists();
  for (std::int64_t runs = 4; jobs.empty() || (runs <= 1 << 22 && runs * terms <= 1 << 28); runs *= 4)
    jobs.push_back({format_count(runs) + " runs", with(values, {{"runs", runs}})});
  return jobs;
}

}  // namespace

JobLists job_lists() {
  return {presets,    bench_jobs,        verify_jobs,           small_job_like,
          size_sweep, simulated_presets, simulated_verify_jobs, suits_simulator};
}

}  // namespace warpscope::genes
