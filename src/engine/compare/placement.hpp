#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "engine/data/band.hpp"

namespace warpscope {

// Where a field, or a grid of items, lies in the world, which is the plane that the camera moves over. It converts
// between element coordinates and world coordinates.
struct Placement {
  Region bounds;                // in elements; empty if the field has no place in the world
  std::int64_t plane_rows = 1;  // a taller field is a stack of planes of this height, all in the same place
  glm::dvec2 corner{0};         // the top left corner, in the world
  glm::dvec2 unit{1};           // the size of an element, in the world
  bool in_picture = false;      // the workload's picture shows the field at this place

  [[nodiscard]] Region first_plane() const { return {bounds.x, bounds.y, bounds.width, plane_rows}; }
  // These two convert coordinates in the first plane.
  [[nodiscard]] glm::dvec2 to_world(glm::dvec2 point) const {
    return corner + (point - glm::dvec2(bounds.x, bounds.y)) * unit;
  }
  [[nodiscard]] glm::dvec2 from_world(glm::dvec2 point) const {
    return glm::dvec2(bounds.x, bounds.y) + (point - corner) / unit;
  }

  // The centre, in the world, of an element of any plane.
  [[nodiscard]] glm::dvec2 centre_of(Point element) const;
  // The element of `plane` at a point of the world, or that of the first plane if there is no such plane.
  [[nodiscard]] std::optional<Point> element_at(glm::dvec2 point, std::int64_t plane = 0) const;
  // The elements of the first plane that touch the rectangle between two points of the world.
  [[nodiscard]] Region between(glm::dvec2 least, glm::dvec2 most) const;
};

// Places each field. If `world_is_field`, a field that matches the world's size covers the world, and any other gets no
// place. Otherwise the fields are stretched side by side over `room`, a region of the world.
std::vector<Placement> place_fields(const std::vector<Region>& fields, bool world_is_field, const Region& world,
                                    const Region& room);

// Places a decomposition's grid of items. If `world_is_field` and the grid has the world's size, it covers the world.
// Otherwise it is scaled to fit `room`, with square items unless that would make the grid a thin sliver.
Placement place_items(const Region& items, bool world_is_field, const Region& world, const Region& room);

}  // namespace warpscope
