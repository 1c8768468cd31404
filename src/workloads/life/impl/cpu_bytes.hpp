#pragma once

#include "engine/model/implementation.hpp"

namespace warpscope::life {

// Starts `cpu` for a rule with more than two states or a Larger than Life rule, which it runs on one byte for each
// cell.
std::unique_ptr<Run> start_cpu_on_bytes(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context);

}  // namespace warpscope::life
