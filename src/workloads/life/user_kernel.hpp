#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::life {

// The contract for a user's kernel: it computes one generation on a pitched board of one byte for each cell.
user_code::Contract kernel_contract();

}  // namespace warpscope::life
