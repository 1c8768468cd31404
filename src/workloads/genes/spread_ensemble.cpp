#include "workloads/genes/spread_ensemble.hpp"

#include <fmt/format.h>

#include <cstring>
#include <future>
#include <nlohmann/json.hpp>

#include "core/host.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "engine/run/runner.hpp"
#include "workloads/genes/io/results.hpp"
#include "workloads/genes/report.hpp"
#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {
namespace {

// A run's result is its levels, and then whether it is still moving.
SpreadJob::Facts facts_of_ensemble(const GenesProblem& problem, Where where) {
  const double terms_a_second = where == Where::device ? 1e12 : 5e8 * host_threads();
  const double runs_a_second = terms_a_second / std::max(problem.terms_to_evaluate(), 1.0) * problem.runs;
  const int most = most_runs_a_piece(problem);
  return {.task_name = "run",
          .tasks = problem.runs,
          .task_bytes = (problem.genes() + 1) * std::int64_t{sizeof(float)},
          .first_batch = std::llround(std::min<double>(runs_a_second, most)),
          // Fewer runs would leave vector lanes or multiprocessors idle, and take no less time.
          .least_batch = std::min(where == Where::device ? 8192 : 16 * host_threads(), most),
          .largest_batch = most,
          .ranks_keep_shares = true};
}

Levels room_for_share(const GenesProblem& problem, Team& team) {
  // Finding the states takes a copy of the levels, and some numbers for each run.
  const Tasks share = tasks_of_rank(problem.runs, team.rank(), team.size());
  const double bytes = static_cast<double>(share.count) * (2.0 * sizeof(float) * problem.genes() + 64);
  if (const std::string reason = shortage(Where::host, bytes); !reason.empty())
    throw MachineError(
        fmt::format("keeping the levels of {} runs {}, or use more ranks", format_count(share.count), reason));
  Levels levels(problem.genes(), static_cast<int>(share.count));
  levels.team = &team;
  levels.first_run = static_cast<int>(share.first);
  return levels;
}

class SpreadEnsemble final : public SpreadJob {
 public:
  SpreadEnsemble(const Workload& workload, std::shared_ptr<const GenesProblem> problem, Candidate candidate,
                 Context& context, Team& team)
      : SpreadJob(facts_of_ensemble(*problem, candidate.implementation->where)),
        workload_(workload),
        problem_(std::move(problem)),
        candidate_(std::move(candidate)),
        context_(context),
        levels_(room_for_share(*problem_, team)),
        moving_(levels_.runs) {}

  double compute(Tasks tasks, const std::function<void(double)>& after_slice) override {
    Runner runner = start_piece(tasks);
    const std::int64_t steps = problem_->last_step.value_or(0);
    const double seconds =
        runner.advance_to(steps, [&] { after_slice(static_cast<double>(runner.step()) / static_cast<double>(steps)); });

    const EnsembleRun& run = ensemble_of(runner);
    const std::int64_t first = tasks.first - levels_.first_run;
    const Band band{run.where(),
                    ElementType::f32(),
                    {0, 0, tasks.count, levels_.genes},
                    reinterpret_cast<const std::byte*>(run.levels()),
                    row_bytes(ElementType::f32(), run.problem().runs)};
    context_.copy({Where::host, band.type, band.region, reinterpret_cast<std::byte*>(&levels_.values[first]),
                   row_bytes(band.type, levels_.runs)},
                  band);
    std::copy_n(find_moving(run, run.problem().runs, context_).begin(), tasks.count, moving_.begin() + first);
    return seconds;
  }

  [[nodiscard]] std::string results_of(Tasks tasks) const override {
    std::vector<float> values;
    for (std::int64_t run = tasks.first - levels_.first_run; run < tasks.end() - levels_.first_run; ++run) {
      for (int gene = 0; gene < levels_.genes; ++gene) values.push_back(levels_.row(gene)[run]);
      values.push_back(moving_[run]);
    }
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
  }

  void adopt(Tasks tasks, std::string_view results) override {
    const auto take = [&](float& value) {
      std::memcpy(&value, results.data(), sizeof value);
      results.remove_prefix(sizeof value);
    };
    for (std::int64_t run = tasks.first - levels_.first_run; run < tasks.end() - levels_.first_run; ++run) {
      for (int gene = 0; gene < levels_.genes; ++gene) take(levels_.row(gene)[run]);
      take(moving_[run]);
    }
  }

  void save(const Output& output, const std::filesystem::path& path) override {
    if (output.flag == "states") {
      write_states(*problem_, levels_, states(), path);
    } else if (output.flag == "activations") {
      const auto for_each_piece = [&](const auto& visit) {
        for (const Tasks piece : pieces()) visit(ensemble_of(start_piece(piece)));
      };
      write_activations(*problem_->network, levels_, for_each_piece, path, context_);
    } else if (output.flag == "courses") {
      save_time_courses(path);
    } else {
      save_levels(path);
    }
  }

  [[nodiscard]] Json report() override {
    return ensemble_report(*problem_, problem_->last_step.value_or(0), &states());
  }

 private:
  static EnsembleRun& ensemble_of(const Runner& runner) { return static_cast<EnsembleRun&>(runner.run()); }

  // A problem of one run is computed by other methods, so such a piece gets a spare run.
  [[nodiscard]] Runner start_piece(Tasks tasks) const {
    GenesProblem piece = problem_->piece(static_cast<int>(tasks.first), std::max(static_cast<int>(tasks.count), 2));
    piece.has_spare_run = tasks.count == 1;
    Runner runner(workload_, candidate_, std::make_shared<const GenesProblem>(piece), context_);
    runner.rewind();
    return runner;
  }

  [[nodiscard]] std::vector<Tasks> pieces() const {
    const auto count = static_cast<int>(divide_up(levels_.runs, facts().largest_batch));
    std::vector<Tasks> all(count);
    for (int index = 0; index < count; ++index) {
      all[index] = tasks_of_rank(levels_.runs, index, count);
      all[index].first += levels_.first_run;
    }
    return all;
  }

  const States& states() {
    if (!states_) states_ = StateFinder(*problem_).find(levels_, moving_);
    return *states_;
  }

  // Writing leaves most cores idle, so the states are found meanwhile. A real team can do only one thing at a time.
  void save_levels(const std::filesystem::path& path) {
    std::future<void> written = std::async(levels_.team->size() == 1 ? std::launch::async : std::launch::deferred,
                                           [&] { write_levels(*problem_->network, levels_, path); });
    states();
    written.get();
  }

  void save_time_courses(const std::filesystem::path& path) {
    std::vector<Runner> runners;
    std::vector<EnsembleRun*> runs;
    for (const Tasks piece : pieces()) runs.push_back(&ensemble_of(runners.emplace_back(start_piece(piece))));
    write_courses(*problem_, runs, problem_->last_step.value_or(0), *levels_.team, path, context_);
  }

  const Workload& workload_;
  std::shared_ptr<const GenesProblem> problem_;
  Candidate candidate_;
  Context& context_;
  Levels levels_;
  std::vector<float> moving_;
  std::optional<States> states_;
};

}  // namespace

std::unique_ptr<SpreadJob> spread_ensemble(const Workload& workload, std::shared_ptr<const GenesProblem> problem,
                                           const Candidate& candidate, Context& context, Team& team) {
  return std::make_unique<SpreadEnsemble>(workload, std::move(problem), candidate, context, team);
}

// A piece takes about a gibibyte.
int most_runs_a_piece(const GenesProblem& problem) {
  const std::int64_t values = problem.network->edges() + std::int64_t{4} * problem.genes();
  return static_cast<int>(std::clamp<std::int64_t>((1 << 28) / values, 2, problem.runs));
}

}  // namespace warpscope::genes
