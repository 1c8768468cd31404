#include "workloads/genes/io/results.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "engine/spread/team_file.hpp"
#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {
namespace {

// `before` has the headings of the columns that precede the genes, each followed by a comma.
std::string header_of(std::string before, const Network& network) {
  for (const std::string& name : network.names) before.append(csv_text(name)).push_back(',');
  before.back() = '\n';
  return before;
}

void format_levels(fmt::memory_buffer& text, const Levels& levels, std::int64_t run) {
  for (int gene = 0; gene < levels.genes; ++gene) {
    if (gene > 0) text.push_back(',');
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), levels.row(gene)[run]);
  }
}

// The activations are computed in double, since a power can overflow a float even when the levels are ordinary.
void write_activations_of(const EnsembleRun& piece, const Levels& levels, const TextSink& sink, Context& context) {
  const GenesProblem& problem = piece.problem();
  const Network& network = *problem.network;
  std::vector<float> weights(static_cast<std::size_t>(network.first[levels.genes]) * problem.runs + 1);
  context.copy(piece.where(), weights.data(), piece.model().weights,
               (std::ssize(weights) - 1) * std::int64_t{sizeof(float)});
  context.finish(piece.where());
  const int first = problem.first_run - levels.first_run;
  write_rows(sink, problem.saved_runs(), levels.genes, [&](std::int64_t run, fmt::memory_buffer& text) {
    for (int gene = 0; gene < levels.genes; ++gene) {
      double sum = 0;
      for (std::int64_t edge = network.first[gene]; edge < network.first[gene + 1]; ++edge)
        sum += double{weights[edge * problem.runs + run]} * levels.row(network.source[edge])[first + run];
      fmt::format_to(fmt::appender(text), "{}{:.7g}", gene > 0 ? "," : "", std::pow(sum, problem.constants.n));
    }
  });
}

}  // namespace

void write_levels(const Network& network, const Levels& levels, const std::filesystem::path& path) {
  TeamFile file(*levels.team, path);
  file.write(header_of("", network));
  file.write_in_turn([&](const TextSink& sink) {
    write_rows(sink, levels.runs, levels.genes,
               [&](std::int64_t run, fmt::memory_buffer& text) { format_levels(text, levels, run); });
  });
  file.commit();
}

void write_states(const GenesProblem& problem, const Levels& levels, const States& states,
                  const std::filesystem::path& path) {
  const auto counted = [&](std::string_view name, std::int64_t runs) {
    return fmt::format("{},{},{:.6g},", name, runs, static_cast<double>(runs) / problem.runs);
  };
  TeamFile file(*levels.team, path);
  file.write(header_of("state,runs,share,", *problem.network));
  for (int number = 0; const State& state : states.list) {
    file.write(fmt::format("{}{}\n", counted(state.stable ? fmt::to_string(++number) : "unstable", state.count),
                           fmt::join(typical_levels(problem, levels, state), ",")));
  }
  file.write(counted("unsettled", states.unsettled) + std::string(levels.genes - 1, ',') + '\n');
  file.commit();
}

void write_activations(const Network& network, const Levels& levels, const ForEachPiece& for_each_piece,
                       const std::filesystem::path& path, Context& context) {
  TeamFile file(*levels.team, path);
  file.write(header_of("", network));
  file.write_in_turn([&](const TextSink& sink) {
    for_each_piece([&](const EnsembleRun& piece) { write_activations_of(piece, levels, sink, context); });
  });
  file.commit();
}

void write_courses(const GenesProblem& problem, std::span<EnsembleRun* const> pieces, std::int64_t last_step,
                   Team& team, const std::filesystem::path& path, Context& context) {
  const auto name_of = [&](std::int64_t run) {
    if (problem.runs == 1) return std::string();
    return (problem.fit ? csv_text(problem.fit->courses->experiments[run]) : fmt::to_string(run + 1)) + ',';
  };
  TeamFile file(team, path);
  file.write(header_of(problem.runs == 1 ? "time," : "run,time,", *problem.network));
  for (std::int64_t step = 0; step <= last_step; ++step) {
    for (EnsembleRun* piece : pieces) piece->advance_to(step);
    const std::string time = fmt::format("{:.12g},", problem.time_at(step));
    file.write_in_turn([&](const TextSink& sink) {
      for (const EnsembleRun* piece : pieces) {
        const Levels levels = download(*piece, piece->levels(), context);
        write_rows(sink, piece->problem().saved_runs(), levels.genes, [&](std::int64_t run, fmt::memory_buffer& text) {
          text.append(name_of(piece->problem().first_run + run) + time);
          format_levels(text, levels, run);
        });
      }
    });
  }
  file.commit();
}

}  // namespace warpscope::genes
