#include "workloads/rays/spread_sweep.hpp"

#include <nlohmann/json.hpp>

#include "engine/run/runner.hpp"
#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::rays {
namespace {

SpreadJob::Facts facts_of_sweep(const SweepRun& run) {
  constexpr std::int64_t most_batch_bytes = 1 << 26;
  const std::int64_t bytes = run.row_length() * std::int64_t{sizeof(double)};
  return {.task_name = "direction",
          .tasks = run.problem().directions(),
          .task_bytes = bytes,
          .largest_batch = divide_up(most_batch_bytes, bytes)};
}

class SpreadSweep final : public SpreadJob {
 public:
  SpreadSweep(const Workload& workload, Runner runner, Context& context)
      : SpreadJob(facts_of_sweep(static_cast<const SweepRun&>(runner.run()))),
        workload_(workload),
        runner_(std::move(runner)),
        context_(context) {}

  double compute(Tasks tasks, const std::function<void(double)>& after_slice) override {
    run().set_step(tasks.first);
    return runner_.advance_to(tasks.end(), [&] {
      after_slice(static_cast<double>(runner_.step() - tasks.first) / static_cast<double>(tasks.count));
    });
  }

  [[nodiscard]] std::string results_of(Tasks tasks) const override {
    std::string results(tasks.count * facts().task_bytes, '\0');
    run().download(tasks.first, tasks.count, results.data());
    return results;
  }

  void adopt(Tasks tasks, std::string_view results) override { run().upload(tasks.first, tasks.count, results.data()); }

  void save(const Output& output, const std::filesystem::path& path) override {
    output.save(runner_.problem(), finished_run(), path, context_);
  }

  [[nodiscard]] Image picture() override {
    finished_run();
    return runner_.picture();
  }

  [[nodiscard]] Json report() override { return workload_.report(runner_.problem(), finished_run(), context_); }

 private:
  [[nodiscard]] SweepRun& run() const { return static_cast<SweepRun&>(runner_.run()); }

  const Run& finished_run() {
    if (!std::exchange(is_finished_, true)) run().set_step(facts().tasks);
    return run();
  }

  const Workload& workload_;
  Runner runner_;
  Context& context_;
  bool is_finished_ = false;
};

}  // namespace

std::unique_ptr<SpreadJob> spread_sweep(const Workload& workload, std::shared_ptr<const Problem> problem,
                                        const Candidate& candidate, Context& context) {
  return std::make_unique<SpreadSweep>(workload, Runner(workload, candidate, std::move(problem), context), context);
}

}  // namespace warpscope::rays
