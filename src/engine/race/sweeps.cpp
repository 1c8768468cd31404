#include "engine/race/sweeps.hpp"

#include <algorithm>
#include <cmath>

#include "core/host.hpp"
#include "engine/model/availability.hpp"

namespace warpscope {
namespace {

RaceRules short_race_rules(RaceRules rules, double sample_seconds) {
  rules.longest_sample_seconds = 0.25;
  rules.sample_seconds = sample_seconds;
  rules.sampling_seconds = 5 * sample_seconds;
  rules.cross_check_seconds = 0.01;
  rules.profiles = false;
  return rules;
}

bool too_slow_for_next_size(const RaceResult& result) {
  constexpr double most_seconds = 0.05;
  return result.step_seconds() * static_cast<double>(result.steps_per_sample) + result.setup_seconds > most_seconds;
}

// Runs the candidates together on a small job, so that the kernels which they compile at run time are compiled in
// parallel. The race would otherwise wait for the compiler once for each candidate.
void compile_together(const Workload& workload, const Problem& like, std::span<const Candidate> candidates,
                      const RaceRules& rules, Context& context) {
  const auto problem = workload.prepare(workload.jobs().small_like(like), rules.stop);
  const std::int64_t target = problem->last_step.value_or(problem->first_step);
  std::vector<Runner> running;
  bool any_compiles = false;
  while (!(candidates.empty() && running.empty()) && !rules.stop.stop_requested()) {
    for (; !candidates.empty() && std::ssize(running) < host_threads(); candidates = candidates.subspan(1)) {
      const Implementation& implementation = *candidates.front().implementation;
      if (implementation.where == Where::host || !obstacle(implementation, *problem, context.probe()).empty()) continue;
      running.emplace_back(workload, candidates.front(), problem, context).rewind();
    }
    for (Runner& runner : running)
      any_compiles = runner.advance_items(target, std::numeric_limits<std::int64_t>::max()).waiting || any_compiles;
    if (!any_compiles) return;
    std::erase_if(running, [target](const Runner& runner) { return runner.step() >= target; });
  }
}

const RaceResult* fastest_on(Where where, const Measurement& measurement) {
  const RaceResult* best = nullptr;
  for (const RaceResult& result : measurement.results) {
    if (!result.timed() || result.where != where) continue;
    if (best == nullptr || result.items_per_second > best->items_per_second) best = &result;
  }
  return best;
}

}  // namespace

void sweep_sizes(const Workload& workload, const Problem& like, std::vector<Candidate> candidates,
                 const RaceRules& rules, Context& context, SizeSweep& sweep) {
  sweep = {workload.about().name};
  // An implementation that skips settled work is left out, because its rate depends on the state more than the size.
  const auto skips = [](const Candidate& candidate) { return candidate.implementation->skips_settled_work; };
  if (!std::ranges::all_of(candidates, skips)) std::erase_if(candidates, skips);
  const std::vector<Job> jobs = workload.jobs().size_sweep(like);
  RaceRules sweep_rules = short_race_rules(rules, 0.003);
  for (std::size_t index = 0; index < jobs.size() && !candidates.empty(); ++index) {
    sweep_rules.report = [&](double share, const std::string& name) {
      if (!rules.report) return;
      rules.report((static_cast<double>(index) + share) / static_cast<double>(jobs.size()),
                   name + ", " + jobs[index].name);
    };
    const auto problem = workload.prepare(jobs[index].values, rules.stop);
    Measurement& measurement = sweep.measurements.emplace_back(measurement_for(workload, *problem, jobs[index].name));
    race(workload, problem, candidates, sweep_rules, context, measurement);
    sweep_rules.checks_small = false;

    std::vector<Candidate> remaining;
    for (std::size_t place = 0; place < candidates.size(); ++place) {
      if (measurement.results[place].timed() && !too_slow_for_next_size(measurement.results[place]))
        remaining.push_back(candidates[place]);
    }
    candidates = std::move(remaining);
  }
}

KnobAxis axis_of(const Parameter& knob) {
  constexpr int most_values = 6;
  KnobAxis axis{knob.name, knob.choices};
  if (!axis.values.empty()) return axis;
  const auto* initial = std::get_if<std::int64_t>(&knob.initial);
  if (initial == nullptr) return {knob.name, {to_text(knob.initial)}};

  // The values are spaced geometrically, since differences matter most at the low end of a knob's range.
  std::vector<std::int64_t> numbers{*initial};
  for (int i = 0; i < most_values; ++i) {
    const double above_least = std::pow(static_cast<double>(knob.max - knob.min + 1), i / (most_values - 1.0)) - 1;
    numbers.push_back(std::min(knob.min + std::max<std::int64_t>(std::llround(above_least), i), knob.max));
  }
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  for (const std::int64_t number : numbers) axis.values.push_back(std::to_string(number));
  return axis;
}

void sweep_knobs(const Workload& workload, const std::shared_ptr<const Problem>& problem, const Candidate& candidate,
                 const Parameter& across, const Parameter* down, const RaceRules& rules, Context& context,
                 KnobSweep& sweep) {
  sweep = {candidate.implementation->name, axis_of(across), down != nullptr ? axis_of(*down) : KnobAxis{"", {""}},
           measurement_for(workload, *problem)};
  std::vector<Candidate> candidates;
  for (const std::string& row : sweep.down.values) {
    for (const std::string& column : sweep.across.values) {
      Candidate& variant = candidates.emplace_back(candidate);
      variant.knobs.set(across.name, across.parse(column));
      if (down != nullptr) variant.knobs.set(down->name, down->parse(row));
    }
  }
  compile_together(workload, *problem, candidates, rules, context);
  // Samples are longer than in a size sweep, because one must last many times as long as a launch that fuses steps.
  race(workload, problem, candidates, short_race_rules(rules, 0.006), context, sweep.measurement);
}

std::optional<double> overtaking_size(const SizeSweep& sweep) {
  std::optional<double> size;
  for (const Measurement& measurement : sweep.measurements) {
    const RaceResult* host = fastest_on(Where::host, measurement);
    const RaceResult* device = fastest_on(Where::device, measurement);
    if (host == nullptr || device == nullptr) continue;
    if (device->items_per_second <= host->items_per_second) {
      size.reset();
    } else if (!size) {
      size = device->items_per_step();
    }
  }
  return size;
}

}  // namespace warpscope
