#include "user_code/check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/child.hpp"
#include "core/error.hpp"
#include "core/timing.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::user_code {
namespace {

// A copy of the call that shares the inputs but has new memory for the outputs, so that the right answers are kept.
Call with_new_outputs(Call call) {
  for (Array& array : call.arrays) {
    if (!array.output) continue;
    const auto bytes = std::make_shared<std::vector<std::byte>>(array.bytes());
    array.data = bytes->data();
    array.owner = bytes;
  }
  return call;
}

// Times the kernel on a solved case. Returns nothing if the kernel's result is wrong.
std::optional<Timing> time_case(const Contract& contract, const Case& solved, Launcher& launcher) {
  const Call call = with_new_outputs(solved.call);
  PlacedCall placed;
  launcher.dry_run(placed.place(launcher, call));
  const Words words = placed.place(launcher, call);
  launcher.launch({&words, 1}, {});
  placed.fetch(launcher, call);
  if (!outputs_are_right(contract, solved.call, call)) return std::nullopt;

  double bytes = 0;
  for (const Array& array : call.arrays) bytes += static_cast<double>(array.row_bytes() * array.shape.rows());
  const auto [seconds, spread, samples] =
      time_by_samples([&] { return launcher.launch({&words, 1}, {.cold = true}).seconds; }, bytes);
  return Timing{solved.name, seconds, spread, static_cast<double>(solved.items.width * solved.items.height) / seconds,
                bytes / seconds};
}

bool ended_launcher(const Trial& trial) { return trial.fault && trial.fault->kind != Fault::Kind::refused; }

double count_of(Size items) { return static_cast<double>(items.width * items.height); }

bool is_large(const Case& each) { return count_of(each.items) > 140'000; }

// Goes by the count of instructions in the largest trial so far, and not by its time, so that the cases which are tried
// do not depend on the machine's speed.
bool is_too_slow(const Case& large, const std::vector<Trial>& trials) {
  constexpr double most_instructions = 30e6;  // a few seconds on two cores
  const auto largest = std::ranges::max_element(trials, {}, [](const Trial& trial) { return count_of(trial.items); });
  if (largest == trials.end()) return false;
  const double scale = count_of(large.items) / count_of(largest->items);
  return static_cast<double>(largest->simulated_instructions) * scale > most_instructions;
}

bool is_failed_call(const SimulatorFinding& finding) { return finding.code == simulator::Code::call_failed; }

// The limit of the simulator's that a trial may have met, or an empty string. A card is faster, and may have more
// shared memory.
std::string limit_met_by(const Trial& trial, bool card_follows) {
  constexpr std::int64_t shared_bytes_that_always_fit = 16 << 10;  // beside 48 KiB of static shared memory
  if (trial.fault && trial.fault->kind == Fault::Kind::not_simulated) return trial.fault->what();
  if (!card_follows) return {};
  if (std::ranges::any_of(trial.simulator_findings, is_failed_call)) return "a CUDA call that fails in the simulator";
  if (!trial.fault) return {};
  if (trial.fault->kind == Fault::Kind::timed_out) return trial.name + " and the later cases, for lack of time";
  const bool wants_much =
      trial.fault->kind == Fault::Kind::refused && trial.shape.shared_bytes > shared_bytes_that_always_fit;
  return wants_much ? "launches with so much shared memory" : "";
}

}  // namespace

std::string CheckResult::printed() const {
  if (!passed() && !failure().printed.empty()) return failure().printed;
  const auto first = std::ranges::find_if(trials, [](const Trial& trial) { return !trial.printed.empty(); });
  return first != trials.end() ? first->printed : "";
}

bool CheckResult::is_unsafe() const {
  const auto is_dangerous = [](const SimulatorFinding& finding) {
    using enum simulator::Code;
    return finding.code != race && finding.code != uninitialised && finding.code != call_failed;
  };
  return std::ranges::any_of(trials, [&](const Trial& trial) {
    return ended_launcher(trial) || std::ranges::any_of(trial.simulator_findings, is_dangerous);
  });
}

const std::vector<Case>& Checker::cases() {
  if (cases_.empty()) {
    cases_ = contract_.cases();
    for (const Case& each : cases_) solve(contract_, each);
  }
  return cases_;
}

void Checker::simulate_cases(Launcher& launcher, CheckResult& check_result, const std::stop_token& stop) {
  std::vector<Trial>& trials = check_result.trials;
  int left_out = 0;
  for (const Case& each : cases()) {
    if (stop.stop_requested()) throw Cancelled();
    if (is_large(each) && std::ranges::any_of(trials, &Trial::failed)) continue;
    if (is_large(each) && is_too_slow(each, trials)) {
      ++left_out;
      continue;
    }
    if (ended_launcher(trials.emplace_back(try_case(contract_, each, launcher)))) break;
  }
  if (left_out > 0) check_result.not_simulated = fmt::format("{} large case{}", left_out, left_out == 1 ? "" : "s");
}

CheckResult Checker::simulate(const Build& build, bool card_follows, double time_limit, const std::stop_token& stop) {
  // A limit that is meant for a card may be far too short here.
  constexpr double least_limit_before_card = 5;
  CheckResult check_result{.simulated = true};
  try {
    Worker worker(Worker::Machine::simulator, stop);
    worker.load(build, card_follows ? std::max(time_limit, least_limit_before_card) : time_limit);
    simulate_cases(worker, check_result, stop);
  } catch (const Fault& fault) {
    check_result.trials.push_back({.name = "loading", .fault = fault});
  }

  std::string obstacle;
  std::vector<Trial> judged;
  for (Trial& trial : check_result.trials) {
    if (const std::string limit = limit_met_by(trial, card_follows); !limit.empty()) {
      obstacle = check_result.not_simulated = limit;
      // What the simulator found in the kernels up to then still holds.
      std::erase_if(trial.simulator_findings, is_failed_call);
      if (trial.simulator_findings.empty()) continue;
      trial.fault.reset();
    }
    judged.push_back(std::move(trial));
  }
  check_result.trials = std::move(judged);
  check_result.findings = diagnose(check_result.trials, contract_.item);
  if (!card_follows && check_result.passed() && !obstacle.empty())
    throw MachineError("it compiles, but needs a GPU, because the simulator lacks " + obstacle);
  return check_result;
}

CheckResult Checker::check(Launcher& launcher, const CheckResult& simulation, const std::stop_token& stop) {
  CheckResult check_result{.not_simulated = simulation.not_simulated};
  for (const Case& each : cases()) {
    if (stop.stop_requested()) throw Cancelled();
    const bool needs_dry_run = std::ranges::count(simulation.trials, each.name, &Trial::name) == 0;
    if (ended_launcher(check_result.trials.emplace_back(try_case(contract_, each, launcher, needs_dry_run)))) break;
  }
  check_result.findings = diagnose(check_result.trials, contract_.item);
  return check_result;
}

void Checker::time(Launcher& launcher, CheckResult& check_result) {
  if (!timed_case_) {
    solve(contract_, timed_case_.emplace(contract_.timed_case()));
    timed_case_->variation = {"large-size", "the problem is large",
                              "Is there a fixed limit on the grid or on a loop, or an index that overflows?"};
  }
  Trial trial{timed_case_->name, timed_case_->items, timed_case_->variation};
  try {
    check_result.timing = time_case(contract_, *timed_case_, launcher);
    if (!check_result.timing) trial = try_case(contract_, *timed_case_, launcher);
    // A kernel that was wrong a moment ago and is right this time varies from run to run.
    if (!check_result.timing && !trial.failed()) trial.varies = true;
  } catch (const Fault& fault) {
    trial.fault = fault;
    trial.shape = fault.shape;
  }
  check_result.trials.push_back(std::move(trial));
  check_result.findings = diagnose(check_result.trials, contract_.item);
}

}  // namespace warpscope::user_code
