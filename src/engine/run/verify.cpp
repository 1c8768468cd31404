#include "engine/run/verify.hpp"

#include <fmt/format.h>

#include <random>

#include "core/host.hpp"
#include "engine/compare/compare.hpp"
#include "engine/model/availability.hpp"
#include "gpu/simulated/errors.hpp"

namespace warpscope {
namespace {

// The knobs for the job of index `turn`. A knob with choices cycles through them, and a whole-number knob gets a random
// value. The random values repeat every ten jobs, since each new one may cost a compilation.
Values other_knobs(const Implementation& implementation, std::size_t turn) {
  constexpr std::size_t draws = 10;
  std::mt19937_64 random(turn % draws);
  Values knobs;
  for (const Parameter& knob : implementation.knobs) {
    if (!knob.choices.empty()) {
      knobs.set(knob.name, knob.parse(knob.choices[turn % knob.choices.size()]));
    } else if (std::holds_alternative<std::int64_t>(knob.initial)) {
      knobs.set(knob.name, std::uniform_int_distribution(knob.min, knob.max)(random));
    }
  }
  return knobs;
}

// Some slices end inside a step and some span several steps, as they do in the window.
void advance_in_random_slices(Runner& runner, std::int64_t target, std::mt19937_64& random) {
  std::exponential_distribution<double> steps_a_slice(0.5);
  while (runner.step() < target) {
    runner.advance_items(target, static_cast<std::int64_t>(steps_a_slice(random) * runner.problem().items_per_step));
  }
}

// Starts the run-time compilation for both of a job's checks, by running a first slice of each. The checks would
// otherwise wait for the compiler one after another. Returns whether either slice found its kernel not yet compiled.
bool start_compiling(const Workload& workload, const Implementation& implementation, const Job& job, std::size_t index,
                     Context& context) {
  if (implementation.where == Where::host || context.simulates()) return false;
  const auto problem = workload.prepare(job.values, {});
  if (!obstacle(implementation, *problem, context.probe()).empty()) return false;
  bool waits = false;
  for (const Values& knobs : {Values{}, other_knobs(implementation, index)}) {
    Runner runner(workload, {&implementation, knobs}, problem, context);
    runner.rewind();
    waits = runner.advance_items(problem->last_step.value_or(problem->first_step), 1).waiting || waits;
  }
  return waits;
}

// Starts compiling the kernels of later jobs while the present job is checked. It looks one job ahead for each thread.
class CompilingAhead {
 public:
  CompilingAhead(const Workload& workload, std::vector<const Implementation*> implementations,
                 const std::vector<Job>& jobs, Context& context)
      : workload_(workload), compiled_(std::move(implementations)), jobs_(jobs), context_(context) {}

  void reach(std::size_t index) {
    for (; next_ < std::min(index + host_threads(), jobs_.size()); ++next_) {
      // An implementation that did not wait for the compiler in the first job is assumed never to compile anything.
      std::erase_if(compiled_, [&](const Implementation* implementation) {
        return !start_compiling(workload_, *implementation, jobs_[next_], next_, context_) && next_ == 0;
      });
    }
  }

 private:
  const Workload& workload_;
  std::vector<const Implementation*> compiled_;
  const std::vector<Job>& jobs_;
  Context& context_;
  std::size_t next_ = 0;
};

// Makes one check, which returns what is wrong, and adds it to the verdict.
void judge(Verdict& verdict, const Job& job, const Values& knobs, const std::function<std::string()>& check) {
  std::string fault;
  try {
    fault = check();
  } catch (const gpu::SimulatedFault& error) {
    fault = error.what();
  } catch (const gpu::CannotSimulate& error) {
    if (verdict.checks == 0) verdict.skipped = error.what();
    return;
  }
  ++verdict.checks;
  verdict.skipped.clear();
  if (fault.empty()) return;
  const std::string settings = to_text(knobs.with_defaults(verdict.implementation->knobs));
  verdict.failures.push_back(fmt::format("{}{}{}: {}", job.name, settings.empty() ? "" : ", ", settings, fault));
}

}  // namespace

std::string disagreement(const Workload& workload, const Runner& trusted, const Runner& tested, Context& context) {
  const Difference difference = compare(trusted.problem(), trusted.run(), tested.run(), context);
  if (difference.count != 0) return describe(difference);

  // Readings are compared too, since an implementation may compute them in its own way. That is skipped if any field is
  // inexact, because its readings may then differ by rounding.
  const bool exact = std::ranges::all_of(trusted.problem().fields, &Field::exact);
  if (!exact) return {};
  const std::vector<double> expected = workload.take_readings(trusted.run(), context);
  const std::vector<double> found = workload.take_readings(tested.run(), context);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (found[i] != expected[i]) {
      return fmt::format("its {} is {}, not {}", workload.about().readings[i].name, found[i], expected[i]);
    }
  }
  return {};
}

Runner solve(const Workload& workload, const Candidate& candidate, std::shared_ptr<const Problem> problem,
             Context& context) {
  const std::int64_t last_step = problem->last_step.value_or(problem->first_step);
  Runner runner(workload, candidate, std::move(problem), context);
  runner.rewind();
  runner.advance_to(last_step);
  return runner;
}

std::vector<Verdict> verify(const Workload& workload, const std::vector<const Implementation*>& implementations,
                            Context& context, const ProgressReport& report) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(implementations.size());
  for (const Implementation* implementation : implementations) verdicts.push_back({implementation});

  const std::vector<Job> jobs = context.simulates() ? workload.jobs().simulated_verify() : workload.jobs().verify();
  CompilingAhead compiling(workload, implementations, jobs, context);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    compiling.reach(index);
    const Job& job = jobs[index];
    if (report) report(static_cast<double>(index) / static_cast<double>(jobs.size()), job.name);
    const auto problem = workload.prepare(job.values, {});
    const Runner trusted = solve(workload, {&workload.reference()}, problem, context);

    for (Verdict& verdict : verdicts) {
      const Implementation& implementation = *verdict.implementation;
      if (const std::string reason = obstacle(implementation, *problem, context.probe()); !reason.empty()) {
        if (verdict.checks == 0) verdict.skipped = reason;
        continue;
      }
      if (&implementation != &workload.reference()) {
        judge(verdict, job, {}, [&] {
          return disagreement(workload, trusted, solve(workload, {&implementation}, problem, context), context);
        });
      }
      const Values knobs = other_knobs(implementation, index);
      judge(verdict, job, knobs, [&] {
        std::mt19937_64 random(index);
        Runner varied(workload, {&implementation, knobs}, problem, context);
        varied.rewind();
        advance_in_random_slices(varied, trusted.step(), random);
        return disagreement(workload, trusted, varied, context);
      });
    }
  }
  return verdicts;
}

}  // namespace warpscope
