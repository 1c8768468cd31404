#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::life {

// One generation on pitched bytes, as a user's own kernel.
user_code::Contract kernel_contract();

}  // namespace warpscope::life
