#include "engine/model/lineage.hpp"

#include <fmt/format.h>

namespace warpscope {

std::string lineage_of(const Implementation& implementation) {
  if (implementation.builds_on.empty()) return {};
  return fmt::format("{}, plus {}", implementation.builds_on, implementation.idea);
}

std::vector<std::string> head_starts(std::span<const Speed> speeds) {
  std::vector<std::string> remarks;
  for (const auto& [host, host_rate] : speeds) {
    if (host->head_start.empty()) continue;
    const Speed* beaten = nullptr;
    for (const Speed& other : speeds) {
      const bool is_behind = other.implementation->where == Where::device && other.rate > 0 && other.rate < host_rate;
      if (is_behind && (beaten == nullptr || other.rate > beaten->rate)) beaten = &other;
    }
    if (beaten != nullptr)
      remarks.push_back(fmt::format("{} is ahead of {} on the GPU, but {}.", host->name, beaten->implementation->name,
                                    host->head_start));
  }
  return remarks;
}

}  // namespace warpscope
