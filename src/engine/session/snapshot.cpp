#include "engine/session/snapshot.hpp"

namespace warpscope {

const Placement* placement_of(const Snapshot& snapshot, const std::string& field) {
  for (std::size_t index = 0; index < snapshot.placements.size(); ++index) {
    const Placement& placement = snapshot.placements[index];
    if (snapshot.problem->fields[index].name == field && !placement.bounds.empty()) return &placement;
  }
  return nullptr;
}

std::optional<glm::dvec2> first_difference(const Snapshot& snapshot, std::size_t pane) {
  const std::optional<Difference>& difference = snapshot.panes[pane].difference;
  if (!difference || difference->count + difference->strays == 0) return std::nullopt;
  const Placement* placement = placement_of(snapshot, difference->field);
  if (placement == nullptr) return std::nullopt;
  return placement->centre_of({difference->x, difference->y});
}

}  // namespace warpscope
