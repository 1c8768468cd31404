#pragma once

#include <memory>
#include <stop_token>

#include "workloads/nearest/model/problem.hpp"

// From the user's values and files to a problem.
namespace warpscope::nearest {

// Throws BadInput.
std::shared_ptr<const NearestProblem> make_problem(const Values& values, const std::stop_token& stop);

// The problem after a change in the window. A new pattern forgets the moves made in the old one, and any change but
// that of the batch ends the playing, so that its whole effect shows at once.
std::shared_ptr<const NearestProblem> change_problem(const NearestProblem& previous, Values values);

}  // namespace warpscope::nearest
