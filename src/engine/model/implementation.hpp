#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

class Context;

// One way to compute a workload, such as `global` or `thrust`: its description, and a function that starts a Run. The
// window, the commands and the tests all go through a workload's list of these, so adding one there is all it takes.
//
//   Implementation global_implementation() {
//     return {.name = "global",
//             .technique = "One thread for each cell, on global memory",
//             .where = Where::device,
//             .speed_rank = 7,
//             .knobs = {block_knob(128, {"64", "128", "256"})},
//             .sources = {"src/workloads/wave/impl/global.cu"},
//             .memory_bytes = [](const Problem& problem) { return 8 * problem.items_per_step; },
//             .start = start<GlobalRun>};
//   }
//
// Its functions may carry state. That is how a user's kernel is an implementation like any other.
struct Implementation {
  std::string name;       // as --impl, scenes and reports give it
  std::string technique;  // one line on how it works, for the user
  // The implementation from which this one differs by one idea, and that idea: "a tile in shared memory". The ratio of
  // their speeds is then the worth of the idea. Both are empty for a starting point, such as `global`.
  std::string builds_on;
  std::string idea;
  Where where = Where::host;
  int speed_rank = 0;                // `auto` takes the highest-ranked implementation that can run the job
  std::vector<Parameter> knobs;      // settings that change its speed and never its result, such as the block size
  std::vector<std::string> sources;  // the embedded files that the Source tab shows, the main one first

  // Returns why it cannot run a problem, to follow its name in a message, or else an empty string. Leave it out if the
  // implementation runs them all.
  std::function<std::string(const Problem&)> refusal;

  // The bytes that a run would allocate, on the host or on the device as `where` says.
  std::function<double(const Problem&)> memory_bytes;

  // Makes a run. `knobs` has a value for every knob. The fields may hold anything until they are written or computed.
  std::function<std::unique_ptr<Run>(std::shared_ptr<const Problem>, const Values& knobs, Context&)> start;

  int unbounded_bonus = 0;  // added to `speed_rank` when the problem's fields have no edges

  // Whether it leaves out parts of the state that have stopped changing. Its rate then depends on the state, so a race
  // times it over fewer steps and says so, and a sweep of sizes leaves it out.
  bool skips_settled_work = false;

  // Whether it takes many steps at once, best a power of two, in a time that says little about the next ones. It then
  // ends each slice after a few milliseconds, whatever the items asked for, and its own count of items means nothing.
  bool leaps = false;

  // For one that compiles a kernel first: whether the next in rank would finish the job sooner. A command's `auto` then
  // takes that one.
  std::function<bool(const Problem&)> is_not_worth_compiling;

  // If its times cover less than a whole step, this completes "its time is ...".
  std::string timed_part;

  // For one on the host that can beat a GPU kernel by a better method. It completes "it is ahead, but ...".
  std::string head_start;

  bool runs_in_worker = false;  // its kernels are in another process
};

// Implementation::start, for a run whose constructor takes the same three arguments.
template <class Derived>
std::unique_ptr<Run> start(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  return std::make_unique<Derived>(std::move(problem), knobs, context);
}

// An implementation with values for its knobs: what a pane runs, or a race times. Knobs left out take their defaults.
struct Candidate {
  const Implementation* implementation = nullptr;
  Values knobs;
};

}  // namespace warpscope
