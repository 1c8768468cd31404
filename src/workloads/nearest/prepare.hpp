#pragma once

#include <memory>
#include <stop_token>

#include "workloads/nearest/model/problem.hpp"

// From the user's values and files to a problem.
namespace warpscope::nearest {

// Throws BadInput.
std::shared_ptr<const NearestProblem> make_problem(const Values& values, const std::stop_token& stop);

// The problem after a change in the window. Any change that leaves `batch` as it was also stops playing the
// acquisition, so that the change's whole effect shows at once.
std::shared_ptr<const NearestProblem> change_problem(const NearestProblem& previous, Values values);

}  // namespace warpscope::nearest
