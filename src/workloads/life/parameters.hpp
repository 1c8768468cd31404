#pragma once

#include <vector>

#include "core/parameter.hpp"

namespace warpscope::life {

const std::vector<Parameter>& parameters();

}  // namespace warpscope::life
