#include "simulator/state/fault_log.hpp"

#include <algorithm>

namespace warpscope::simulator {

void FaultLog::merge(const FaultLog& other) {
  for (const auto& [key, entry] : other.entries_)
    add(key, entry.moment, entry.count, [&] { return entry.finding; }, entry.gravity);
}

bool FaultLog::is_in_a_race(int line) const {
  return std::ranges::any_of(entries_, [line](const auto& entry) {
    const Key& key = entry.first;
    return key.code == Code::race && key.other_line >= 0 && (key.line == line || key.other_line == line);
  });
}

std::vector<Finding> FaultLog::findings() const {
  std::vector<const Entry*> kept;
  for (const auto& [key, entry] : entries_) {
    // A read that comes too early in a race finds nothing written yet. That is the race's doing, and no second fault.
    if (key.code != Code::uninitialised || !is_in_a_race(key.line)) kept.push_back(&entry);
  }
  std::ranges::stable_sort(kept, {}, &Entry::moment);
  std::vector<Finding> findings;
  for (const Entry* entry : kept) findings.emplace_back(entry->finding).count = entry->count;
  return findings;
}

}  // namespace warpscope::simulator
