#include "user_code/contract/contract.hpp"

namespace warpscope::user_code {

std::vector<Size> awkward_pictures() {
  return {{256, 256}, {512, 256}, {256, 768}, {257, 257}, {33, 33},     {257, 256}, {256, 131},
          {301, 75},  {70, 1},    {1, 37},    {1, 1},     {1024, 1024}, {1031, 517}};
}

std::vector<std::int64_t> awkward_counts() { return {1024, 4096, 1000, 257, 31, 1, 65536, 300'007}; }

const Contract* contract_of(const Workload& workload) {
  const auto* holder = dynamic_cast<const ContractHolder*>(&workload);
  return holder != nullptr ? &holder->contract : nullptr;
}

}  // namespace warpscope::user_code
