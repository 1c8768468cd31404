#include <fmt/format.h>

#include <future>
#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/files/output_file.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "engine/model/bounds_policy.hpp"
#include "engine/model/open_fields.hpp"
#include "engine/run/runner.hpp"

namespace warpscope::cli {

ExitStatus run_command(const Request& request, std::ostream& out) {
  const Workload& workload = request.workload();
  for (const auto& [output, path] : request.outputs) output->check_name(path);

  // Starting CUDA takes a noticeable time, so the input is read meanwhile. For a CPU implementation CUDA is not started
  // at all.
  const std::string name = request.implementations.empty() ? "auto" : request.implementations.front();
  const bool wants_gpu = name == "auto" || workload.implementation(name).where == Where::device;
  auto probe = std::async(std::launch::async,
                          [&] { return wants_gpu ? render::probe_for(request.display_path) : gpu::Probe{}; });
  const auto problem = workload.prepare(request.values, {});
  if (const Parameter* length = workload.parameter(Parameter::Role::length); length != nullptr && !problem->last_step) {
    throw BadInput(
        fmt::format("{} needs --{} to know how far to run, or --window", workload.about().name, length->name));
  }
  for (const auto& [output, path] : request.outputs) require_writable(path);
  if (!request.screenshot.empty()) require_writable(request.screenshot);

  Context context(probe.get());
  const Implementation& chosen =
      name == "auto" ? fastest(workload, *problem, context.probe()) : workload.implementation(name);
  Runner runner(workload, with_knobs(request, {&chosen}).front(), problem, context);
  warn_of_unusable_gpu(context.probe());
  announce(*problem);

  runner.rewind();
  const std::int64_t steps = problem->last_step.value_or(problem->first_step) - problem->first_step;
  double seconds = 0;
  try {
    ProgressLine progress;
    seconds = runner.advance_to(problem->first_step + steps, [&] {
      progress.update(static_cast<double>(runner.step() - problem->first_step) / static_cast<double>(steps),
                      fmt::format("{} {}", workload.about().step_name, format_count(runner.step())));
    });
  } catch (const OutOfRoom& error) {
    const auto result = request.outputs.find(&workload.result_output());
    if (result == request.outputs.end()) throw;
    const auto& [output, path] = *result;
    output->save(*problem, runner.run(), path, context);
    throw MachineError(fmt::format("{}; {} holds that {}", error.what(), path, workload.about().step_name));
  }

  for (const auto& [output, path] : request.outputs) output->save(*problem, runner.run(), path, context);
  if (!request.screenshot.empty()) write_png(runner.picture(), request.screenshot);
  Json report = workload.report(*problem, runner.run(), context);
  if (request.json) {
    report["impl"] = chosen.name;
    report["compute_ms"] = 1e3 * seconds;
    out << format_json(report);
    return ExitStatus::done;
  }
  out << summarise(report) << '\n';
  if (seconds > 0) {
    const double rate = bounds_policy(*problem).rated_items(*problem) * static_cast<double>(steps) / seconds;
    out << fmt::format("{} took {} on {}: {} {}\n", chosen.name, format_duration(seconds),
                       hardware_name(context.probe(), chosen.where), format_prefixed(rate),
                       bounds_policy(*problem).rate_unit(workload));
  }
  return ExitStatus::done;
}

}  // namespace warpscope::cli
