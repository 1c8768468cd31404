#include "workloads/genes/io/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/files/csv.hpp"
#include "core/files/output_file.hpp"
#include "core/host.hpp"
#include "workloads/genes/model/states.hpp"
#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {
namespace {

// `before` has the headings of the columns that precede the genes, each followed by a comma.
void write_header(OutputFile& file, std::string before, const Network& network) {
  for (const std::string& name : network.names) before.append(csv_text(name)).push_back(',');
  before.back() = '\n';
  file.write(before);
}

// Formatting the numbers takes far longer than computing them, so several threads share the rows.
template <class Start, class Value>
void write_rows(OutputFile& file, int runs, int genes, const Start& start_of, const Value& value_of) {
  const std::int64_t rows_a_task = divide_up(1 << 14, genes);
  std::vector<std::string> texts(std::size_t{4} * host_threads());
  for (std::int64_t first = 0; first < runs; first += rows_a_task * std::ssize(texts)) {
    parallel_ranges(std::ssize(texts), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t task = begin; task < end; ++task) texts[task].clear();
      const std::int64_t end_run = std::min<std::int64_t>(first + end * rows_a_task, runs);
      for (auto run = static_cast<int>(first + begin * rows_a_task); run < end_run; ++run) {
        std::string& text = texts[begin] += start_of(run);
        for (int gene = 0; gene < genes; ++gene) text.append(fmt::to_string(value_of(gene, run))).push_back(',');
        text.back() = '\n';
      }
    });
    for (const std::string& text : texts) file.write(text);
  }
}

const char* nothing(int /*run*/) { return ""; }

}  // namespace

void write_levels(const EnsembleRun& run, const float* values, const std::filesystem::path& path, Context& context) {
  const Levels levels = download(run, values, context);
  OutputFile file(path);
  write_header(file, "", *run.problem().network);
  write_rows(file, levels.runs, levels.genes, nothing, [&](int gene, int each) { return levels.row(gene)[each]; });
  file.commit();
}

// The activations are computed in double, since a power can overflow a float even when the levels are ordinary.
void write_activations(const EnsembleRun& run, const std::filesystem::path& path, Context& context) {
  const Network& network = *run.problem().network;
  const Levels levels = download(run, run.levels(), context);
  std::vector<float> weights(static_cast<std::size_t>(network.first[levels.genes]) * levels.runs + 1);
  context.copy(run.where(), weights.data(), run.model().weights,
               (std::ssize(weights) - 1) * std::int64_t{sizeof(float)});
  context.finish(run.where());

  OutputFile file(path);
  write_header(file, "", network);
  write_rows(file, levels.runs, levels.genes, nothing, [&](int gene, int each) {
    double sum = 0;
    for (std::int64_t edge = network.first[gene]; edge < network.first[gene + 1]; ++edge)
      sum += double{weights[edge * levels.runs + each]} * levels.row(network.source[edge])[each];
    return fmt::format("{:.7g}", std::pow(sum, run.problem().constants.n));
  });
  file.commit();
}

void write_states(const EnsembleRun& run, const std::filesystem::path& path, Context& context) {
  const Levels levels = download(run, run.levels(), context);
  const States states = StateFinder(run.problem()).find(levels, find_moving(run, levels.runs, context));
  const auto counted = [&](std::string_view name, std::int64_t runs) {
    return fmt::format("{},{},{:.6g},", name, runs, static_cast<double>(runs) / levels.runs);
  };
  OutputFile file(path);
  write_header(file, "state,runs,share,", *run.problem().network);
  for (int number = 0; const State& state : states.list) {
    file.write(fmt::format("{}{}\n",
                           counted(state.stable ? fmt::to_string(++number) : "unstable", std::ssize(state.runs)),
                           fmt::join(typical_levels(run.problem(), levels, state), ",")));
  }
  file.write(counted("unsettled", states.unsettled) + std::string(levels.genes - 1, ',') + '\n');
  file.commit();
}

void write_courses(EnsembleRun& run, std::int64_t last_step, const std::filesystem::path& path, Context& context) {
  const GenesProblem& problem = run.problem();
  const auto name_of = [&](int each) {
    return problem.fit ? csv_text(problem.fit->courses->experiments[each]) : fmt::to_string(each + 1);
  };
  OutputFile file(path);
  write_header(file, problem.runs == 1 ? "time," : "run,time,", *problem.network);
  for (std::int64_t step = 0; step <= last_step; ++step) {
    run.advance_to(step);
    const Levels levels = download(run, run.levels(), context);
    const std::string time = fmt::format("{:.12g},", problem.time_at(step));
    write_rows(
        file, levels.runs, levels.genes,
        [&](int each) { return problem.runs == 1 ? std::string(time) : name_of(each) + "," + time; },
        [&](int gene, int each) { return levels.row(gene)[each]; });
  }
  file.commit();
}

}  // namespace warpscope::genes
