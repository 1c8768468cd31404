#pragma once

#include <memory>
#include <stop_token>

#include "workloads/rays/model/problem.hpp"

// From the user's values and files to a problem.
namespace warpscope::rays {

// Reuses the geometry and the reference curve of `previous`, if it is not null and their settings have not changed.
// Throws BadInput.
std::shared_ptr<const RaysProblem> make_problem(const Values& values, const RaysProblem* previous,
                                                const std::stop_token& stop);

}  // namespace warpscope::rays
