#include "simulator/model/launch.hpp"

#include <algorithm>

namespace warpscope::simulator {

bool LaunchResult::has_wild_access() const {
  return std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.code == Code::out_of_bounds || finding.code == Code::misaligned ||
           finding.code == Code::host_pointer || finding.code == Code::freed;
  });
}

bool LaunchResult::is_unsafe() const {
  return ending != Ending::finished || has_wild_access() ||
         std::ranges::count(findings, Code::barrier, &Finding::code) > 0;
}

}  // namespace warpscope::simulator
