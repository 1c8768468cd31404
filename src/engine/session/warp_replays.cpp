#include "engine/session/warp_replays.hpp"

#include "core/error.hpp"

namespace warpscope {

void WarpReplays::choose(std::vector<WarpChoice> choices, std::int64_t number) {
  choices_ = std::move(choices);
  number_ = number;
  seconds_ = 0;
  if (choices_.empty()) release();
}

bool WarpReplays::is_fresh(const Entry& entry, std::int64_t steps) const {
  return entry.revision == panes_.revision() && entry.steps == steps;
}

std::optional<std::size_t> WarpReplays::next_pane(std::int64_t steps) const {
  for (std::size_t pane = 0; pane < std::min(choices_.size(), panes_.size()); ++pane) {
    const auto found = by_pane_.find(pane);
    if (found == by_pane_.end() || !is_fresh(found->second, steps) || found->second.choice != choices_[pane])
      return pane;
  }
  return std::nullopt;
}

void WarpReplays::work(std::int64_t steps) {
  const std::optional<std::size_t> pane = next_pane(steps);
  if (!pane) return;
  std::erase_if(by_pane_, [&](const auto& each) { return each.first >= panes_.size(); });
  const Runner& runner = panes_[*pane].runner;
  Entry& entry = by_pane_[*pane];
  if (!is_fresh(entry, steps)) {
    entry = {panes_.revision(), steps, &runner.implementation()};
    entry.twin = std::make_unique<Twin>(panes_.workload(), runner, panes_.problem(), steps, panes_.context());
  }
  entry.choice = choices_[*pane];
  entry.status = {};
  if (runner.implementation().where == Where::host) {
    entry.status.lack = "it runs on the CPU";
    return;
  }
  if (!runner.run().failure().empty()) {
    entry.status.lack = "it is not running";
    return;
  }
  const double start = clock_();
  try {
    entry.status.counts = entry.twin->counts();
    entry.status.replay = std::make_shared<const WarpReplay>(entry.twin->replay(choices_[*pane]));
  } catch (const MachineError& error) {
    entry.status.lack = warpscope::describe(error);
  }
  seconds_ += clock_() - start;
}

// A replay of an earlier state stays on show until the next is ready, so that dragging a knob does not flicker.
void WarpReplays::describe(Snapshot& snapshot) const {
  snapshot.warp_choice_number = number_;
  snapshot.overheads.replaying = seconds_;
  for (const auto& [pane, entry] : by_pane_) {
    if (pane >= snapshot.panes.size() || snapshot.panes[pane].candidate.implementation != entry.implementation)
      continue;
    WarpStatus& status = snapshot.panes[pane].warps;
    if (!status.counts) status.counts = entry.status.counts;
    if (snapshot.working && snapshot.running) continue;
    status.replay = entry.status.replay;
    status.lack = entry.status.lack;
  }
}

}  // namespace warpscope
