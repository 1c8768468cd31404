#pragma once

#include <memory>
#include <stop_token>

#include "workloads/stack/model/problem.hpp"

// From the user's values and files to a problem.
namespace warpscope::stack {

// `previous` may be null. Its cube is reused if the new settings would give the same one.
std::shared_ptr<const StackProblem> make_problem(const Values& values, const StackProblem* previous,
                                                 const std::stop_token& stop);

}  // namespace warpscope::stack
