#include "engine/spread/dealing.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "core/integers.hpp"
#include "core/stopwatch.hpp"

namespace warpscope {
namespace {

constexpr double batch_seconds = 1;

// Every message is one of these, and then any results. To rank 0 it says what has been done and how many more tasks are
// wanted, which in a rank's last message is none. From rank 0 it gives tasks: with their results if the checkpoint had
// them, and else to compute. No tasks means the end.
struct Note {
  Tasks tasks;
  std::int64_t wanted = 0;
  bool is_worth_saving = false;
};

std::string message_of(const Note& note, std::string_view results = {}) {
  return std::string(reinterpret_cast<const char*>(&note), sizeof note).append(results);
}

std::pair<Note, std::string_view> read_message(const std::string& message) {
  Note note;
  std::memcpy(static_cast<void*>(&note), message.data(), sizeof note);
  return {note, std::string_view(message).substr(sizeof note)};
}

Tasks overlap(Tasks a, Tasks b) {
  const std::int64_t first = std::max(a.first, b.first);
  return {first, std::max<std::int64_t>(std::min(a.end(), b.end()) - first, 0)};
}

// Computes one rank's batches, and sizes each by the time that the last one took.
class BatchWorker {
 public:
  explicit BatchWorker(SpreadJob& job)
      : job_(job),
        wanted_(std::clamp<std::int64_t>(job.facts().first_batch, job.facts().least_batch, job.facts().largest_batch)) {
  }

  [[nodiscard]] std::int64_t wanted() const { return wanted_; }
  [[nodiscard]] double seconds() const { return seconds_; }

  // Returns whether the results are worth a checkpoint. They are not in a job's first moments, so that a quick job
  // touches no file, nor if writing them would take longer than computing them again.
  bool compute(Tasks tasks, const std::function<void(double)>& after_slice) {
    constexpr double quick_job_seconds = 0.5;
    constexpr double bytes_written_a_second = 1e8;
    constexpr double most_growth = 16;
    const Stopwatch stopwatch;
    seconds_ += job_.compute(tasks, after_slice);
    const double elapsed = stopwatch.seconds();
    const auto count = static_cast<double>(tasks.count);
    wanted_ = std::clamp<std::int64_t>(std::llround(count * std::min(batch_seconds / elapsed, most_growth)),
                                       job_.facts().least_batch, job_.facts().largest_batch);
    return since_start_.seconds() > quick_job_seconds &&
           elapsed * bytes_written_a_second > count * static_cast<double>(job_.facts().task_bytes);
  }

 private:
  SpreadJob& job_;
  std::int64_t wanted_;
  double seconds_ = 0;
  Stopwatch since_start_;
};

// The tasks that have not been dealt out.
class TaskPool {
 public:
  explicit TaskPool(std::int64_t tasks) : left_{{0, tasks}}, count_(tasks) {}

  [[nodiscard]] std::int64_t count() const { return count_; }

  // Takes the first tasks that are left among `range`, up to `most` of them.
  Tasks take(Tasks range, std::int64_t most) {
    for (auto part = std::ranges::partition_point(left_, [&](Tasks each) { return each.end() <= range.first; });
         part != left_.end() && part->first < range.end(); ++part) {
      Tasks taken = overlap(*part, range);
      taken.count = std::min(taken.count, most);
      if (taken.count == 0) continue;
      const Tasks after{taken.end(), part->end() - taken.end()};
      part->count = taken.first - part->first;
      part = part->count == 0 ? left_.erase(part) : part + 1;
      if (after.count > 0) left_.insert(part, after);
      count_ -= taken.count;
      return taken;
    }
    return {};
  }

 private:
  std::vector<Tasks> left_;  // in order
  std::int64_t count_;
};

class Dealer {
 public:
  Dealer(SpreadJob& job, Team& team, Checkpoint* checkpoint)
      : job_(job),
        facts_(job.facts()),
        team_(team),
        checkpoint_(checkpoint),
        pool_(facts_.tasks),
        busy_(team.size() - 1) {}

  // Returns the number of tasks that the checkpoint had.
  std::int64_t resume() {
    if (checkpoint_ != nullptr)
      checkpoint_->read([&](Tasks tasks, std::string_view results) { restore(tasks, results); });
    for (int rank = 1; rank < team_.size(); ++rank) team_.send(rank, message_of({}));
    return done_ = facts_.tasks - pool_.count();
  }

  void work(BatchWorker& worker, const std::function<void(double)>& on_progress) {
    const auto serve = [&](double own_tasks_done) {
      while (const std::optional<int> rank = team_.waiting_sender()) answer(*rank);
      on_progress(static_cast<double>(done_) + own_tasks_done);
    };
    for (Tasks tasks; (tasks = deal(0, worker.wanted())).count > 0; done_ += tasks.count) {
      serve(0);
      const bool is_worth_saving =
          worker.compute(tasks, [&](double share) { serve(share * static_cast<double>(tasks.count)); });
      if (is_worth_saving && checkpoint_ != nullptr) checkpoint_->add(tasks, job_.results_of(tasks));
    }
    for (; busy_ > 0; serve(0)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

 private:
  [[nodiscard]] Tasks open_to(int rank) const {
    return facts_.ranks_keep_shares ? tasks_of_rank(facts_.tasks, rank, team_.size()) : Tasks{0, facts_.tasks};
  }

  void restore(Tasks tasks, std::string_view results) {
    while (pool_.take(tasks, tasks.count).count > 0) {
    }
    for (int rank = 0; rank < (facts_.ranks_keep_shares ? team_.size() : 1); ++rank) {
      const Tasks part = overlap(tasks, open_to(rank));
      if (part.count == 0) continue;
      const std::string_view bytes =
          results.substr((part.first - tasks.first) * facts_.task_bytes, part.count * facts_.task_bytes);
      if (rank == 0) {
        job_.adopt(part, bytes);
      } else {
        team_.send(rank, message_of({part}, bytes));
      }
    }
  }

  // Batches shrink towards the end, so that the ranks finish together.
  Tasks deal(int rank, std::int64_t wanted) {
    const bool competes = team_.size() > 1 && !facts_.ranks_keep_shares;
    return pool_.take(open_to(rank),
                      competes ? std::min(wanted, divide_up(pool_.count(), std::int64_t{4} * team_.size())) : wanted);
  }

  void answer(int rank) {
    const std::string message = team_.receive(rank);
    const auto [note, results] = read_message(message);
    if (note.wanted > 0) {
      team_.send(rank, message_of({deal(rank, note.wanted)}));
    } else {
      --busy_;
    }
    done_ += note.tasks.count;
    if (note.tasks.count > 0 && !facts_.ranks_keep_shares) job_.adopt(note.tasks, results);
    if (note.is_worth_saving && checkpoint_ != nullptr) checkpoint_->add(note.tasks, results);
  }

  SpreadJob& job_;
  const SpreadJob::Facts& facts_;
  Team& team_;
  Checkpoint* checkpoint_;
  TaskPool pool_;
  int busy_;  // the other ranks that have not sent their last message
  std::int64_t done_ = 0;
};

void work_for_dealer(SpreadJob& job, Team& team, BatchWorker& worker) {
  while (true) {
    const std::string message = team.receive(0);
    const auto [note, results] = read_message(message);
    if (note.tasks.count == 0) break;
    job.adopt(note.tasks, results);
  }
  // Rank 0 answers only between its own slices. So a rank asks for its next batch before it starts on this one, and
  // reports the one before in the same message.
  Note report{.wanted = worker.wanted()};
  std::string results;
  team.send(0, message_of(report));
  for (Tasks tasks; (tasks = read_message(team.receive(0)).first.tasks).count > 0;) {
    team.send(0, message_of(report, results));
    const bool is_worth_saving = worker.compute(tasks, [](double /*share*/) {});
    report = {tasks, worker.wanted(), is_worth_saving};
    results = is_worth_saving || !job.facts().ranks_keep_shares ? job.results_of(tasks) : "";
  }
  report.wanted = 0;
  team.send(0, message_of(report, results));
}

}  // namespace

Dealt deal_out(SpreadJob& job, Team& team, Checkpoint* checkpoint, const DealingObserver& observer) {
  BatchWorker worker(job);
  std::int64_t resumed = 0;
  if (team.rank() == 0) {
    Dealer dealer(job, team, checkpoint);
    resumed = dealer.resume();
    observer.on_resumed(resumed);
    dealer.work(worker, observer.on_progress);
  } else {
    work_for_dealer(job, team, worker);
  }
  return {job.facts().tasks - team.total(resumed), std::ranges::max(team.gather(std::vector{worker.seconds()}))};
}

}  // namespace warpscope
