#include "user_code/contract/contract.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace warpscope::user_code {

std::vector<std::string> declarations_in(std::string_view parameters) {
  std::vector<std::string> declarations;
  while (!parameters.empty()) {
    const std::string_view one = parameters.substr(0, parameters.find(','));
    declarations.emplace_back(trim(one));
    parameters.remove_prefix(std::min(one.size() + 1, parameters.size()));
  }
  return declarations;
}

std::string name_declared_by(std::string_view declaration) {
  return std::string(declaration.substr(declaration.rfind(' ') + 1));
}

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
