#pragma once

#include <string>
#include <vector>

#include "workloads/rays/model/problem.hpp"

namespace warpscope::rays {

// Says where the method cannot be right for this problem, or the input looks wrong.
std::vector<std::string> warnings_for(const RaysProblem& problem, bool units_were_given);

}  // namespace warpscope::rays
