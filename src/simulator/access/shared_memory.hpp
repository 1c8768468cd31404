#pragma once

#include "simulator/access/request.hpp"

namespace warpscope::simulator {

void access_shared(Request& request, LaneMask lanes);

// How many bytes the variable has in this launch.
std::uint32_t size_of(const SharedVariable& variable, const Launch& launch);

}  // namespace warpscope::simulator
