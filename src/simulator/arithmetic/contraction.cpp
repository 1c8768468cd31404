#include "simulator/arithmetic/computation.hpp"

namespace warpscope::simulator {

void contract(ptx::Function&) {}

}  // namespace warpscope::simulator
