#pragma once

#include <vector>

#include "core/parameter.hpp"

namespace warpscope::stack {

const std::vector<Parameter>& parameters();

}  // namespace warpscope::stack
