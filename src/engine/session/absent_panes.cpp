#include "engine/session/absent_panes.hpp"

#include <algorithm>
#include <ranges>

#include "engine/scene/scene.hpp"

namespace warpscope {

std::vector<Candidate> AbsentPanes::merged_with(std::vector<Candidate> shown, const Workload& workload) const {
  if (std::ranges::equal(shown, substitutes, {}, &Candidate::implementation, &Candidate::implementation)) shown.clear();
  const auto is_built_in = [&](const Candidate& pane) { return workload.lists(*pane.implementation); };
  std::vector<Candidate> panes = shown;
  for (const auto& [place, pane] : by_place) {
    if (std::ranges::count(shown, pane.implementation, &Candidate::implementation) > 0) continue;
    if (panes.size() == most_panes) {
      const auto spare = std::ranges::find_if(std::views::reverse(panes), is_built_in);
      if (is_built_in(pane) || spare == panes.rend()) continue;
      panes.erase(std::prev(spare.base()));
    }
    panes.insert(panes.begin() + static_cast<std::ptrdiff_t>(std::min(place, panes.size())), pane);
  }
  return panes;
}

}  // namespace warpscope
