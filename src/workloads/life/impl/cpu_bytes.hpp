#pragma once

#include "engine/model/implementation.hpp"

namespace warpscope::life {

// The part of `cpu` for rules that do not fit one bit a cell, or that look further than one cell.
std::unique_ptr<Run> start_cpu_on_bytes(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context);

}  // namespace warpscope::life
