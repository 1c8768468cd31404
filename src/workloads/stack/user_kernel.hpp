#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::stack {

// The sort along z, as a user's own kernel.
user_code::Contract kernel_contract();

}  // namespace warpscope::stack
