#pragma once

#include <memory>
#include <stop_token>

#include "workloads/life/model/problem.hpp"

// From the user's values and files to a problem.
namespace warpscope::life {

// Reads the pattern that the values name: a file, or "builtin:NAME". Null if they name none.
std::shared_ptr<const Pattern> load_pattern(const Values& values, std::stop_token stop);

// A value that is given wins over the pattern's own. Throws BadInput.
std::shared_ptr<const LifeProblem> make_problem(const Values& values, std::shared_ptr<const Pattern> pattern);

// The problem with other settings, and the pattern that it has already read.
std::shared_ptr<const LifeProblem> adjust_problem(const LifeProblem& previous, const Values& values);

}  // namespace warpscope::life
