#include <fmt/format.h>

#include <new>
#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/run/job.hpp"
#include "cli/simulated_launches.hpp"
#include "cli/terminal.hpp"
#include "core/files/file_name.hpp"
#include "core/text.hpp"
#include "engine/model/open_fields.hpp"
#include "engine/run/runner.hpp"

namespace warpscope::cli {
namespace {

void save_output(const Output& output, const std::filesystem::path& path, const Runner& runner, Context& context) {
  try {
    output.save(runner.problem(), runner.run(), path, context);
  } catch (const BadInput& error) {
    for (const std::string& extension : output.fallback_extensions) {
      const std::filesystem::path instead = unused_name(path.parent_path() / path.stem(), extension);
      try {
        output.save(runner.problem(), runner.run(), instead, context);
      } catch (const BadInput&) {
        continue;
      }
      const std::string_view message = error.what();
      throw MachineError(
          fmt::format("{}; the result is in {} instead", message.substr(0, message.rfind(';')), instead.string()));
    }
    throw;
  }
}

void save_all(const Request& request, const Runner& runner, Context& context) {
  std::vector<std::function<void()>> saves;
  saves.reserve(request.outputs.size() + 1);
  for (const auto& each : request.outputs)
    saves.emplace_back([&] { save_output(*each.first, each.second, runner, context); });
  if (!request.screenshot.empty()) saves.emplace_back([&] { write_png(runner.picture(), request.screenshot); });
  attempt_all(saves);
}

void print_counts(const ReadyJob& job, Json report, const SimulatedLaunches& launches, std::ostream& out) {
  const std::string& name = job.candidate.implementation->name;
  if (job.request.json) {
    report["impl"] = name;
    report["compute_ms"] = Json();
    launches.write_json(out, std::move(report));
  } else {
    out << summarise(report) << '\n' << name << " was simulated, so it has counts and no time\n" << launches.table();
  }
}

}  // namespace

void run_whole(const ReadyJob& job, std::ostream& out) {
  const Request& request = job.request;
  const std::shared_ptr<const Problem>& problem = job.problem;
  Context& context = job.context;
  const Workload& workload = request.workload();
  Runner runner(workload, job.candidate, problem, context);
  warn_of_unusable_gpu(context.probe());
  announce(*problem);

  runner.rewind();
  const std::int64_t steps = problem->last_step.value_or(problem->first_step) - problem->first_step;
  double seconds = 0;
  const auto save_what_there_is = [&](const std::string& cause) {
    const auto result = request.outputs.find(&workload.result_output());
    if (result == request.outputs.end()) throw MachineError(cause);
    save_output(*result->first, result->second, runner, context);
    throw MachineError(fmt::format("{}; {} holds that {}", cause, result->second, workload.about().step_name));
  };
  SimulatedLaunches launches;
  try {
    ProgressLine progress;
    const auto show_progress = [&](std::int64_t step) {
      progress.update(static_cast<double>(step - problem->first_step) / static_cast<double>(steps),
                      fmt::format("{} {}", workload.about().step_name, format_count(step)));
    };
    const std::int64_t last = workload.stopping_step(*problem, context, show_progress);
    const gpu::LaunchWatch watch([](const gpu::Operation& /*operation*/) {},
                                 [&](const gpu::Operation& operation) { launches.add(operation); });
    seconds = runner.advance_to(last, [&] { show_progress(runner.step()); });
  } catch (const OutOfRoom& error) {
    save_what_there_is(error.what());
  } catch (const std::bad_alloc&) {
    // Memory can go between asking what is free and allocating it, to another program or to a new thread.
    if (!problem->unbounded) throw;
    save_what_there_is(
        fmt::format("the host memory ran out after {} {}", workload.about().step_name, format_count(runner.step())));
  }

  std::ostream& summary = summary_stream(request, out);
  save_all(request, runner, context);
  Json report = workload.report(*problem, runner.run(), context);
  if (runner.simulated()) {
    print_counts(job, std::move(report), launches, summary);
  } else {
    print_summary(job, std::move(report), static_cast<double>(runner.step() - problem->first_step), seconds, 1,
                  summary);
  }
}

}  // namespace warpscope::cli
