#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::rays {

// One bounce of a bundle of rays, as a user's own kernel.
user_code::Contract kernel_contract();

}  // namespace warpscope::rays
