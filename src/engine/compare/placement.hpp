#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "engine/data/band.hpp"

namespace warpscope {

// Where a field, or a grid of items, lies in the world.
struct Placement {
  Region bounds;                // empty if it is not in the world
  std::int64_t plane_rows = 1;  // planes of this height lie on top of each other
  glm::dvec2 corner{0};
  glm::dvec2 unit{1};       // an element's size
  bool in_picture = false;  // the workload paints it there

  [[nodiscard]] Region first_plane() const { return {bounds.x, bounds.y, bounds.width, plane_rows}; }
  // These two are for the first plane.
  [[nodiscard]] glm::dvec2 to_world(glm::dvec2 point) const {
    return corner + (point - glm::dvec2(bounds.x, bounds.y)) * unit;
  }
  [[nodiscard]] glm::dvec2 from_world(glm::dvec2 point) const {
    return glm::dvec2(bounds.x, bounds.y) + (point - corner) / unit;
  }

  // The middle of an element of any plane.
  [[nodiscard]] glm::dvec2 centre_of(Point element) const;
  [[nodiscard]] std::optional<Point> element_at(glm::dvec2 point, std::int64_t plane = 0) const;
  // The elements of the first plane that touch the rectangle between two points of the world.
  [[nodiscard]] Region between(glm::dvec2 least, glm::dvec2 most) const;
};

// If the world is the field, each that fits it lies there. Otherwise they are stretched side by side over `room`.
std::vector<Placement> place_fields(const std::vector<Region>& fields, bool world_is_field, const Region& world,
                                    const Region& room);

// Items that fit the world lie there if it is the field. Others fill `room`, as squares unless that would be a sliver.
Placement place_items(const Region& items, bool world_is_field, const Region& world, const Region& room);

}  // namespace warpscope
