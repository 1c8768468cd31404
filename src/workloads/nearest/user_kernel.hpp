#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::nearest {

// The distance map, as a user's own kernel.
user_code::Contract kernel_contract();

}  // namespace warpscope::nearest
