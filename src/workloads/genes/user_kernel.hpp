#pragma once

#include "user_code/contract/contract.hpp"

namespace warpscope::genes {

// The contract for a user's kernel that computes each gene's activation.
user_code::Contract kernel_contract();

}  // namespace warpscope::genes
