#pragma once

#include <vector>

#include "core/parameter.hpp"

namespace warpscope::rays {

const std::vector<Parameter>& parameters();

}  // namespace warpscope::rays
