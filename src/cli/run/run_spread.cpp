#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/run/job.hpp"
#include "cli/terminal.hpp"
#include "core/files/destination.hpp"
#include "core/files/file_name.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "engine/spread/dealing.hpp"

namespace warpscope::cli {
namespace {

// It lies beside the first output that is a file. Empty if none is.
std::filesystem::path checkpoint_path(const Request& request) {
  for (const auto& [output, path] : request.outputs) {
    const Destination destination = destination_of(path);
    std::error_code absent;
    const std::filesystem::file_status status = std::filesystem::status(destination.file, absent);
    if (!destination.descriptor && (is_regular_file(status) || !exists(status))) return path + ".checkpoint";
  }
  return {};
}

std::unique_ptr<Checkpoint> open_checkpoint(const Request& request, const JobIdentity& identity, const SpreadJob& job) {
  const std::filesystem::path path = checkpoint_path(request);
  if (path.empty()) {
    if (request.resume) throw BadInput("--resume needs the --out file that the checkpoint lies beside");
    return nullptr;
  }
  auto checkpoint = std::make_unique<Checkpoint>(path, identity, job.facts());
  std::error_code absent;
  if (request.resume) {
    if (!checkpoint->open_to_resume())
      tell_user(one_line(fmt::format("there is no {}, so the job starts afresh", path.string())));
  } else if (std::filesystem::exists(path, absent)) {
    const std::filesystem::path aside = unused_name(path, ".old");
    std::filesystem::rename(path, aside);
    tell_user(one_line(
        fmt::format("starting afresh, as there is no --resume; the earlier checkpoint is now {}", aside.string())));
  }
  return checkpoint;
}

// Collective. A node may have another file under the same name.
void require_same_job(const JobIdentity& identity, Team& team) {
  const std::vector<std::string> digests = team.gather_bytes(identity.at("files"));
  succeed_together(team, [&] {
    if (digests[team.rank()] != digests.front())
      throw BadInput("its input files differ from rank 0's; keep them on a file system that all the nodes share");
  });
}

// A launcher's stderr is no terminal, so a team prints a line now and then.
class SpreadProgress {
 public:
  SpreadProgress(const SpreadJob::Facts& facts, bool in_lines) : facts_(facts), in_lines_(in_lines) {}

  void update(double done) {
    constexpr double seconds_between_lines = 2;
    const double share = done / static_cast<double>(facts_.tasks);
    if (!in_lines_) {
      line_.update(share, fmt::format("{} {}", facts_.task_name, format_count(std::llround(done))));
    } else if (const auto percent = static_cast<int>(100 * share);
               percent > percent_ && since_line_.seconds() >= seconds_between_lines) {
      tell_user(fmt::format("{}% of {} {}s", percent, format_count(facts_.tasks), facts_.task_name));
      percent_ = percent;
      since_line_ = {};
    }
  }

 private:
  const SpreadJob::Facts& facts_;
  bool in_lines_;
  ProgressLine line_;
  Stopwatch since_line_;
  int percent_ = 0;
};

Dealt compute_all(SpreadJob& job, Team& team, Checkpoint* checkpoint) {
  const SpreadJob::Facts& facts = job.facts();
  SpreadProgress progress(facts, team.size() > 1);
  const auto on_resumed = [&](std::int64_t tasks) {
    if (tasks > 0)
      tell_user(fmt::format("resuming with {} of {} {}s done", format_count(tasks), format_count(facts.tasks),
                            facts.task_name));
  };
  return deal_out(job, team, checkpoint, {on_resumed, [&](double done) { progress.update(done); }});
}

// Collective. Only rank 0 gets the report.
Json save_and_report(const Request& request, SpreadJob& job, Team& team) {
  std::vector<std::function<void()>> saves;
  saves.reserve(request.outputs.size() + 1);
  for (const auto& each : request.outputs) saves.emplace_back([&] { job.save(*each.first, each.second); });
  if (!request.screenshot.empty()) saves.emplace_back([&] { write_png(job.picture(), request.screenshot); });

  // In the middle of a collective save, a rank that has failed cannot go on to the next.
  if (job.facts().ranks_keep_shares && team.size() > 1) {
    for (const std::function<void()>& save : saves) save();
    return job.report();
  }
  Json report;
  succeed_together(team, [&] {
    if (team.rank() != 0) return;
    attempt_all(saves);
    report = job.report();
  });
  return report;
}

}  // namespace

void run_spread(const ReadyJob& job, const Spreadable& workload, Team& team, std::ostream& out) {
  const Request& request = job.request;
  std::unique_ptr<SpreadJob> spread;
  JobIdentity identity;
  succeed_together(team, [&] {
    spread = workload.spread(job.problem, job.candidate, job.context, team);
    require_runnable(*job.candidate.implementation, *workload.largest_piece(job.problem), job.context.probe());
    identity = identity_of(request.workload(), *job.problem,
                           request.implementations.empty() ? "auto" : request.implementations.front());
  });
  require_same_job(identity, team);
  std::unique_ptr<Checkpoint> checkpoint;
  succeed_together(team, [&] {
    if (team.rank() != 0) return;
    checkpoint = open_checkpoint(request, identity, *spread);
    warn_of_unusable_gpu(job.context.probe());
    announce(*job.problem);
  });

  const Dealt dealt = compute_all(*spread, team, checkpoint.get());
  std::ostream& summary = summary_stream(request, out);
  Json report = save_and_report(request, *spread, team);
  if (team.rank() != 0) return;
  if (checkpoint) checkpoint->remove();
  const double share = static_cast<double>(dealt.tasks) / static_cast<double>(spread->facts().tasks);
  const auto steps = static_cast<double>(job.problem->last_step.value_or(0) - job.problem->first_step);
  print_summary(job, std::move(report), share * steps, dealt.seconds, team.size(), summary);
}

}  // namespace warpscope::cli
