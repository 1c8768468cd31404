#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::genes {

// The activation sum, as a user's own kernel.
user_code::Contract kernel_contract();

}  // namespace warpscope::genes
