#pragma once

#include "engine/model/implementation.hpp"

// Any implementation on a growing board: it runs with dead edges, and moves to another board before a cell can reach
// them.
namespace warpscope::life {

// Implementation::memory_bytes and Implementation::start. A problem with edges goes straight to `dense`.
double growing_bytes(const Implementation& dense, const Problem& problem);
std::unique_ptr<Run> start_growing(const Implementation& dense, std::shared_ptr<const Problem> problem,
                                   const Values& knobs, Context& context);

template <Implementation (*dense)()>
Implementation growing() {
  Implementation implementation = dense();
  implementation.memory_bytes = [](const Problem& problem) { return growing_bytes(dense(), problem); };
  implementation.start = [](std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
    return start_growing(dense(), std::move(problem), knobs, context);
  };
  return implementation;
}

}  // namespace warpscope::life
