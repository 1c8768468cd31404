#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/files/image.hpp"
#include "engine/model/workload.hpp"
#include "engine/spread/team.hpp"

namespace warpscope {

// Consecutive tasks. A task is a part of a job that needs no other, such as a direction of Rays or a run of Genes.
struct Tasks {
  std::int64_t first = 0;
  std::int64_t count = 0;

  [[nodiscard]] std::int64_t end() const { return first + count; }
};

// The tasks of a rank, if `total` are shared out evenly and in order.
inline Tasks tasks_of_rank(std::int64_t total, int rank, int ranks) {
  const std::int64_t first = total * rank / ranks;
  return {first, total * (rank + 1) / ranks - first};
}

// One rank's part in a job whose tasks can be dealt out, and saved as they finish. A task's result must not depend on
// which tasks are computed with it.
class SpreadJob {
 public:
  struct Facts {
    std::string task_name;  // "direction"
    std::int64_t tasks = 0;
    std::int64_t task_bytes = 0;  // of a result
    // How many tasks to compute together: at first, at least, and at most.
    std::int64_t first_batch = 1;
    std::int64_t least_batch = 1;
    std::int64_t largest_batch = 1;
    // If set, each rank computes and keeps the share that tasks_of_rank() gives it, and save() and report() are
    // collective. If not, ranks take tasks as they become free, and only rank 0 keeps results, saves and reports.
    bool ranks_keep_shares = false;
  };

  explicit SpreadJob(Facts facts) : facts_(std::move(facts)) {}
  SpreadJob(const SpreadJob&) = delete;
  SpreadJob& operator=(const SpreadJob&) = delete;
  virtual ~SpreadJob() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }

  // Returns the seconds of computing. It calls `after_slice` many times a second, with the share that is done.
  virtual double compute(Tasks tasks, const std::function<void(double)>& after_slice) = 0;
  // The results of tasks that this rank has computed, one task's after another's. adopt() takes them back.
  [[nodiscard]] virtual std::string results_of(Tasks tasks) const = 0;
  virtual void adopt(Tasks tasks, std::string_view results) = 0;

  // These are for when every task is done.
  virtual void save(const Output& output, const std::filesystem::path& path) = 0;
  [[nodiscard]] virtual Json report() = 0;
  // Only if Spreadable::why_whole() allowed it.
  [[nodiscard]] virtual Image picture() { throw std::logic_error("the job has no picture"); }

 private:
  Facts facts_;
};

// A workload whose command can be spread over ranks, and resumed.
class Spreadable : public Workload {
 public:
  using Workload::Workload;

  // Like Workload::prepare(), but without the limits that hold only for a job that is computed in one piece.
  [[nodiscard]] virtual std::shared_ptr<const Problem> prepare_to_spread(const Values& values) const = 0;

  // What keeps a problem in one piece, such as "a fit". Empty if nothing does.
  [[nodiscard]] virtual std::string why_whole(const Problem& /*problem*/, bool /*needs_picture*/) const { return {}; }

  // Applies the limits that prepare_to_spread() left out.
  virtual void require_whole(const Problem& /*problem*/) const {}

  // The largest problem that an implementation will be given for this one.
  [[nodiscard]] virtual std::shared_ptr<const Problem> largest_piece(std::shared_ptr<const Problem> problem) const {
    return problem;
  }

  // Not collective.
  [[nodiscard]] virtual std::unique_ptr<SpreadJob> spread(std::shared_ptr<const Problem> problem,
                                                          const Candidate& candidate, Context& context,
                                                          Team& team) const = 0;
};

}  // namespace warpscope
