#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::stack {

// The contract for a user's kernel that sorts a stack along z.
user_code::Contract kernel_contract();

}  // namespace warpscope::stack
