#pragma once

#include "engine/spread/checkpoint.hpp"
#include "engine/spread/spread_job.hpp"

// Rank 0 deals out a job's tasks, in batches that last about a second, and computes batches itself between times.
namespace warpscope {

// What rank 0 tells the user.
struct DealingObserver {
  std::function<void(std::int64_t)> on_resumed = [](std::int64_t /*tasks*/) {};
  std::function<void(double)> on_progress = [](double /*tasks*/) {};
};

struct Dealt {
  std::int64_t tasks = 0;  // that were computed, and not read from the checkpoint
  double seconds = 0;      // of computing, on the busiest rank
};

// Collective. Does all the tasks that the checkpoint lacks. Only rank 0 has a checkpoint, and it may have none.
Dealt deal_out(SpreadJob& job, Team& team, Checkpoint* checkpoint, const DealingObserver& observer);

}  // namespace warpscope
