#include "inspect/inspect.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <memory>

#include "core/host.hpp"
#include "inspect/build.hpp"
#include "inspect/host_lines.hpp"
#include "inspect/resolve.hpp"
#include "inspect/run.hpp"

namespace warpscope::inspect {
namespace {

Report empty_report(Verdict verdict, const Options& options) {
  return {.verdict = verdict, .card = options.card ? options.card->name : "", .limits = options.limits};
}

Verdict verdict_of(const Run& run) {
  if (!run.transcript.refusals.empty()) return Verdict::unsupported;
  if (run.passed_memory_limit) return Verdict::out_of_memory;
  if (run.transcript.has(simulator::Code::time_limit)) return Verdict::timed_out;
  if (!run.transcript.findings.empty()) return Verdict::findings;
  if (WIFSIGNALED(run.wait_status)) return Verdict::crashed;
  return run.wait_status == 0 ? Verdict::passed : Verdict::failed;
}

Report run_and_report(Build& build, const Toolchain& toolchain, const Options& options, const Observer& observer,
                      const std::stop_token& stop) {
  const Diagnostics& diagnostics = build.diagnostics;
  Report report =
      empty_report(diagnostics.unsupported.empty() ? Verdict::compile_error : Verdict::unsupported, options);
  report.diagnostics = diagnostics.all;
  report.unsupported = diagnostics.unsupported;
  if (build.executable.empty()) return report;

  Run ran = run(build, toolchain, options, observer, stop);
  if (ran.passed_time_limit && !ran.transcript.has(simulator::Code::time_limit)) {
    ran.transcript.add(simulator::Finding{
        simulator::Code::time_limit, fmt::format("The program was still running after {} s.", options.limits.seconds)});
  }
  report.verdict = verdict_of(ran);
  report.limits = ran.limits;
  report.signal = WIFSIGNALED(ran.wait_status) ? WTERMSIG(ran.wait_status) : 0;
  report.status = report.signal != 0 ? 128 + report.signal : WEXITSTATUS(ran.wait_status);
  report.output = std::move(ran.output);
  report.errors = std::move(ran.errors);
  auto host_lines = find_host_lines(ran.transcript, build, toolchain, stop);
  resolve(std::move(ran.transcript), std::move(host_lines), build.files, report);
  return report;
}

// One submission's build, or the reason why its file cannot be read.
struct Submitted {
  std::unique_ptr<Build> build;
  std::string obstacle;
};

Submitted build_submission(Program harness, const std::string& submission, const Toolchain& toolchain,
                           const Options& options, const std::stop_token& stop) try {
  harness.submission = submission;
  return {std::make_unique<Build>(harness, toolchain, options, stop)};
} catch (const BadInput& error) {
  return {.obstacle = error.what()};
}

}  // namespace

Report inspect_program(const Program& program, const Options& options, const Observer& observer,
                       const std::stop_token& stop) {
  require_readable(program);
  const Toolchain toolchain = find_toolchain(stop);
  observer.on_progress("compiling " + program.sources.front(), std::nullopt);
  Build build(program, toolchain, options, stop);
  observer.on_progress("", std::nullopt);
  observer.on_compiler_log(build.diagnostics.log);
  return run_and_report(build, toolchain, options, observer, stop);
}

void inspect_each(const Program& harness, const std::vector<std::string>& submissions, const Options& options,
                  const std::function<void(const std::string&, const Report&)>& on_report, const Observer& observer,
                  const std::stop_token& stop) {
  require_readable(harness);
  const Toolchain toolchain = find_toolchain(stop);
  const auto tell = [&](const char* activity, std::size_t number) {
    observer.on_progress(activity + submissions[number],
                         static_cast<double>(number) / static_cast<double>(submissions.size()));
  };
  for (std::size_t first = 0; first < submissions.size();) {
    // The first build is alone, since it leaves the harness in the cache for the others.
    std::vector<Submitted> batch(first == 0 ? 1 : std::min<std::size_t>(host_threads(), submissions.size() - first));
    tell("compiling ", first);
    parallel_ranges(std::ssize(batch), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i)
        batch[i] = build_submission(harness, submissions[first + i], toolchain, options, stop);
    });
    for (const Submitted& each : batch) {
      tell("running ", first);
      Report report = empty_report(Verdict::unreadable, options);
      report.diagnostics = {{{each.obstacle}}};
      if (each.build) report = run_and_report(*each.build, toolchain, options, {}, stop);
      on_report(submissions[first++], report);
    }
  }
}

}  // namespace warpscope::inspect
