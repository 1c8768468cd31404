#include "user_code/check/checker.hpp"

#include <algorithm>

#include "core/child.hpp"
#include "core/timing.hpp"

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

}  // namespace

std::string CheckResult::printed() const {
  if (!passed() && !failure().printed.empty()) return failure().printed;
  const auto first = std::ranges::find_if(trials, [](const Trial& trial) { return !trial.printed.empty(); });
  return first != trials.end() ? first->printed : "";
}

CheckResult Checker::check(Launcher& launcher, const std::stop_token& stop) {
  if (cases_.empty()) {
    cases_ = contract_.cases();
    for (const Case& each : cases_) solve(contract_, each);
  }
  CheckResult check_result;
  for (const Case& each : cases_) {
    if (stop.stop_requested()) throw Cancelled();
    const Trial& trial = check_result.trials.emplace_back(try_case(contract_, each, launcher));
    if (trial.fault && trial.fault->kind != Fault::Kind::refused) break;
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
