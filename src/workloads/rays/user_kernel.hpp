#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::rays {

// The contract for a user's kernel, which computes one bounce of a bundle of rays.
user_code::Contract kernel_contract();

}  // namespace warpscope::rays
