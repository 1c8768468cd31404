#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output_checks.hpp"
#include "cli/run/gpu_starter.hpp"
#include "cli/run/job.hpp"
#include "engine/model/availability.hpp"

namespace warpscope::cli {
namespace {

// `auto` never picks the simulator, so there it stands for the plainest kernel.
std::string implementation_name(const Request& request) {
  std::string name = request.implementations.empty() ? "auto" : request.implementations.front();
  if (name == "auto") return request.on_gpu == false ? "global" : name;
  if (request.on_gpu && request.workload().implementation(name).where == Where::host)
    throw BadInput(fmt::format("`{}` runs on the CPU; leave out --on, or name a GPU implementation", name));
  return name;
}

void require_runnable_request(const Request& request, const Problem& problem, bool writes) {
  const Workload& workload = request.workload();
  if (!problem.objection.empty()) throw BadInput(problem.objection);
  if (const Parameter* length = workload.parameter(Parameter::Role::length); length != nullptr && !problem.last_step) {
    throw BadInput(
        fmt::format("{} needs --{} to know how far to run, or --window", workload.about().name, length->name));
  }
  if (!writes) return;
  for (const auto& [output, path] : request.outputs) output->require_savable(problem, path);
  require_safe_outputs(request, problem.input_files);
}

// Whether the job goes in batches. One that cannot is refused if it was to be spread over ranks, or resumed.
bool goes_in_batches(const Request& request, const Spreadable& workload, const Problem& problem, const Team& team) {
  const std::string whole =
      request.on_gpu == false ? "--on simulator" : workload.why_whole(problem, !request.screenshot.empty());
  if (whole.empty()) return true;
  if (team.size() > 1) throw BadInput(whole + " cannot be spread over ranks; run it as one process");
  if (request.resume) throw BadInput(whole + " has no checkpoint; leave out --resume");
  workload.require_whole(problem);
  return false;
}

}  // namespace

ExitStatus run_command(const Request& request, Team& team, std::ostream& out) {
  const Workload& workload = request.workload();
  const auto* spreadable = dynamic_cast<const Spreadable*>(&workload);
  std::shared_ptr<const Problem> problem;
  std::unique_ptr<Context> context;
  Candidate candidate;
  succeed_together(team, [&] {
    for (const auto& [output, path] : request.outputs) output->check_name(path);
    const std::string name = implementation_name(request);
    GpuStarter starter(request, name);
    problem =
        spreadable != nullptr ? spreadable->prepare_to_spread(request.values) : workload.prepare(request.values, {});
    if (spreadable != nullptr && !goes_in_batches(request, *spreadable, *problem, team)) spreadable = nullptr;
    require_runnable_request(request, *problem, team.rank() == 0);

    const std::shared_ptr<const Problem> piece = spreadable != nullptr ? spreadable->largest_piece(problem) : problem;
    context = std::make_unique<Context>(std::move(starter).probe_for(*piece));
    const Implementation& chosen =
        name == "auto" ? soonest(workload, *piece, context->probe()) : workload.implementation(name);
    candidate = with_knobs(request, {&chosen}).front();
  });

  const ReadyJob job{request, problem, candidate, *context};
  if (spreadable != nullptr) {
    run_spread(job, *spreadable, team, out);
  } else {
    run_whole(job, out);
  }
  return ExitStatus::done;
}

}  // namespace warpscope::cli
