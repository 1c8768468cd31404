#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::nearest {

// The contract for a user's kernel, which computes the distance map.
user_code::Contract kernel_contract();

}  // namespace warpscope::nearest
