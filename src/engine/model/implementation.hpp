#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

class Context;

// One row of a workload's table. The window, the command line, the race and the tests all walk that table.
struct Implementation {
  std::string name;
  std::string technique;  // in one line
  Where where = Where::host;
  int speed_rank = 0;  // `auto` takes the highest that can run the job
  std::vector<Parameter> knobs;
  std::vector<std::string> sources;  // embedded files, the main one first

  // Why it cannot run this problem, or empty if it can. Null if it runs them all.
  std::function<std::string(const Problem&)> refusal;
  // What a run allocates, on its own side.
  std::function<double(const Problem&)> memory_bytes;
  // The fields of the new run hold anything until they are written or computed. Every knob has a value.
  std::function<std::unique_ptr<Run>(std::shared_ptr<const Problem>, const Values& knobs, Context&)> start;

  int unbounded_bonus = 0;  // is added to its speed rank for an unbounded problem
  bool skips_settled_work = false;
  std::string timed_part;
};

// Implementation::start for a run whose constructor takes the same.
template <class Derived>
std::unique_ptr<Run> start(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  return std::make_unique<Derived>(std::move(problem), knobs, context);
}

// An implementation with the knobs that differ from its defaults.
struct Candidate {
  const Implementation* implementation = nullptr;
  Values knobs;
};

}  // namespace warpscope
