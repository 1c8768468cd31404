#pragma once

#include <iosfwd>
#include <memory>

#include "cli/request.hpp"
#include "engine/spread/spread_job.hpp"

// The two ways in which a workload's command computes, and what they share.
namespace warpscope::cli {

// A command whose input has been read, and whose implementation has been chosen.
struct ReadyJob {
  const Request& request;
  std::shared_ptr<const Problem> problem;
  Candidate candidate;
  Context& context;
};

// In one run of one process.
void run_whole(const ReadyJob& job, std::ostream& out);
// Collective. In batches of tasks, with a checkpoint.
void run_spread(const ReadyJob& job, const Spreadable& workload, Team& team, std::ostream& out);

// Calls every function, so that one output that fails does not cost the user the others. The first failure is thrown
// at the end.
void attempt_all(const std::vector<std::function<void()>>& saves);

// Where the summary goes, which must not be inside a result that goes to standard output. Ask before saving.
std::ostream& summary_stream(const Request& request, std::ostream& out);

// Prints the report, and how long `steps` of the problem took to compute.
void print_summary(const ReadyJob& job, Json report, double steps, double seconds, int ranks, std::ostream& out);

}  // namespace warpscope::cli
