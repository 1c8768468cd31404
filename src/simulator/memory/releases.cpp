#include "simulator/memory/releases.hpp"

#include <algorithm>

namespace warpscope::simulator {

void Releases::add(std::int64_t block, Release release) {
  constexpr std::ptrdiff_t most_kept = 256;
  std::vector<Release>& releases = of_block_[block];
  if (std::ssize(releases) == most_kept) {
    // A loop round a lock releases without end. The older half becomes one release that covers all that they did.
    const Time covered = releases[most_kept / 2 - 1].store;
    releases.front().barrier = releases.front().store = covered;
    releases.erase(releases.begin() + 1, releases.begin() + most_kept / 2);
  }
  release.number = ++count_;
  releases.push_back(release);
}

bool Releases::cover(std::int64_t acquired, std::int64_t block, int warp, Time time, AccessKind kind) const {
  const auto found = of_block_.find(block);
  if (found == of_block_.end()) return false;
  const std::vector<Release>& releases = found->second;
  const auto first = std::ranges::upper_bound(releases, time, {}, &Release::store);
  for (auto release = first; release != releases.end() && release->number <= acquired; ++release) {
    const bool is_plain = kind == AccessKind::read || kind == AccessKind::write;
    if (time < release->barrier || (release->warp == warp && (!is_plain || time < release->fence))) return true;
  }
  return false;
}

}  // namespace warpscope::simulator
