#include "engine/race.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/statistics.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "engine/availability.hpp"

namespace warpscope {
namespace {

using Outcome = RaceResult::Outcome;

constexpr double sample_seconds = 0.02;  // far above the timer's resolution and a launch's latency
constexpr int fewest_samples = 5;
constexpr int most_samples = 40;
constexpr double stable_spread = 0.02;
constexpr double sampling_seconds = 0.5;  // after this, the fewest samples are enough
// Enough to go through the deepest fused launch twice, and a remainder.
constexpr std::int64_t witnessed_steps = 37;
constexpr double witness_seconds = 1;

class Referee {
 public:
  Referee(const Workload& workload, std::shared_ptr<const Problem> problem, Context& context)
      : workload_(workload),
        problem_(std::move(problem)),
        context_(context),
        small_problem_(workload.prepare(workload.small_job_like(*problem_), {})),
        small_answer_(solve(workload, {&workload.reference()}, small_problem_, context)) {}

  RaceResult judge(const Entrant& entrant, double patience) {
    RaceResult result{entrant};
    result.note = obstacle(*entrant.implementation, *problem_, context_.probe());
    if (!result.note.empty()) return result;

    const Runner small = solve(workload_, entrant, small_problem_, context_);
    if (const std::string fault = disagreement(workload_, small_answer_, small, context_); !fault.empty()) {
      return {small.entrant(), Outcome::wrong, "against reference on a small job, " + fault};
    }
    // What is hopeless shows before the full size is allocated. A GPU is not yet up to speed on a small job.
    if (entrant.implementation->where == Where::host) {
      const double guess = small.seconds_per_step().value_or(0) / small_problem_->items_per_step *
                           problem_->items_per_step * static_cast<double>(job_steps());
      if (guess > 20 * patience) return too_slow(entrant, guess);
    }

    Runner runner(workload_, entrant, problem_, context_);
    const double step_seconds = estimate_step_seconds(runner);
    const double job_seconds = step_seconds * static_cast<double>(job_steps());
    if (job_seconds > patience) return too_slow(entrant, job_seconds);

    result = check_at_size(runner, step_seconds);
    if (result.outcome != Outcome::wrong) time(runner, step_seconds, result);
    return result;
  }

 private:
  static RaceResult too_slow(const Entrant& entrant, double seconds) {
    return {entrant, Outcome::skipped, fmt::format("a sample would take about {}", format_duration(seconds))};
  }

  [[nodiscard]] std::int64_t job_steps() const {
    return problem_->last_step ? *problem_->last_step - problem_->first_step : 1;
  }

  // Runs for a short while, which is also the warm-up.
  double estimate_step_seconds(Runner& runner) const {
    const std::int64_t target = problem_->last_step.value_or(std::numeric_limits<std::int64_t>::max());
    runner.rewind();
    double best = std::numeric_limits<double>::infinity();
    for (double spent = 0; spent < 2 * sample_seconds && runner.step() < target;) {
      const Runner::Slice slice = runner.advance(target, sample_seconds / 2);
      if (slice.items == 0) continue;
      spent += slice.seconds;
      best = std::min(best, slice.seconds / static_cast<double>(slice.items) * problem_->items_per_step);
    }
    return best;
  }

  // One witness that agrees is enough: a wrong one must not cost a right entrant its time.
  RaceResult check_at_size(Runner& runner, double step_seconds) const {
    RaceResult result{runner.entrant(), Outcome::unverified, "no other implementation fits beside it at this size"};
    for (const Implementation* other : runnable(workload_, *problem_, context_.probe())) {
      if (other == &runner.implementation()) continue;
      Runner witness(workload_, {other}, problem_, context_);
      std::int64_t steps = job_steps();
      if (workload_.about().evolves) {
        const double slower = std::max(step_seconds, estimate_step_seconds(witness));
        // Having been contradicted once, an entrant is not worth a long wait for a second opinion.
        if (result.outcome == Outcome::wrong && slower > witness_seconds) break;
        const auto affordable = static_cast<std::int64_t>(witness_seconds / slower);
        steps = std::clamp<std::int64_t>(affordable, 1,
                                         problem_->last_step ? std::min(steps, witnessed_steps) : witnessed_steps);
      }
      for (Runner* each : {&runner, &witness}) {
        each->rewind();
        each->advance_to(problem_->first_step + steps);
      }
      const std::string fault = disagreement(workload_, witness, runner, context_);
      if (fault.empty()) return {runner.entrant(), Outcome::verified, "equal to " + other->name};
      if (result.outcome != Outcome::wrong) {
        result = {runner.entrant(), Outcome::wrong, fmt::format("against {} at this size, {}", other->name, fault)};
      }
    }
    return result;
  }

  void time(Runner& runner, double step_seconds, RaceResult& result) {
    result.steps = job_steps();
    result.steps_per_sample = problem_->last_step
                                  ? result.steps
                                  : std::max<std::int64_t>(static_cast<std::int64_t>(sample_seconds / step_seconds), 1);
    const std::int64_t target = problem_->first_step + result.steps_per_sample;
    const Where where = runner.run().where();

    std::vector<double> samples;
    std::vector<double> setups;
    const Stopwatch stopwatch;
    const auto enough = [&] {
      if (samples.size() < fewest_samples) return false;
      return samples.size() == most_samples || relative_spread(samples) < stable_spread ||
             stopwatch.seconds() > sampling_seconds;
    };
    // The first sample loads whatever this number of steps needs, and is dropped.
    for (bool warm = false; !enough(); warm = true) {
      setups.push_back(context_.time(where, [&] { runner.rewind(); }));
      if (where == Where::device) flush_l2();
      double seconds = 0;
      while (runner.step() < target) {
        seconds += runner.advance_items(target, std::numeric_limits<std::int64_t>::max()).seconds;
      }
      if (warm) samples.push_back(seconds);
    }

    const double per_step = median(samples) / static_cast<double>(result.steps_per_sample);
    result.samples = static_cast<int>(samples.size());
    result.median_seconds = per_step * static_cast<double>(result.steps);
    result.spread = relative_spread(samples);
    result.items_per_second = problem_->items_per_step / per_step;
    result.setup_seconds = median(setups);
    if (problem_->last_step)
      result.report = std::make_shared<Json>(workload_.report(*problem_, runner.run(), context_));
    if (where == Where::device) result.download_seconds = time_download(runner.run());
  }

  void flush_l2() {
    const std::int64_t bytes = 2 * context_.device().l2_bytes;
    context_.fill_with_zeros(Where::device, l2_filler_.reserve(Where::device, bytes), bytes);
  }

  double time_download(const Run& run) {
    const auto download = [&] {
      for (std::size_t field = 0; field < problem_->fields.size(); ++field) {
        for (const Region& region : cut_into_bands(run.bounds(field), problem_->fields[field].type)) {
          context_.bring(run.read(field, region, context_.first_band), Where::host, context_.first_band);
        }
      }
    };
    download();  // allocates and touches the scratch memory
    return context_.time(Where::host, download);
  }

  const Workload& workload_;
  std::shared_ptr<const Problem> problem_;
  Context& context_;
  std::shared_ptr<const Problem> small_problem_;
  Runner small_answer_;
  Scratch l2_filler_;
};

}  // namespace

std::vector<RaceResult> race(const Workload& workload, const std::shared_ptr<const Problem>& problem,
                             const std::vector<Entrant>& entrants, double patience, Context& context,
                             const ProgressReport& report) {
  Referee referee(workload, problem, context);
  std::vector<RaceResult> results;
  for (const Entrant& entrant : entrants) {
    if (report) {
      report(static_cast<double>(results.size()) / static_cast<double>(entrants.size()), entrant.implementation->name);
    }
    results.push_back(referee.judge(entrant, patience));
  }
  return results;
}

}  // namespace warpscope
