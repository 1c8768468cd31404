#include "engine/compare/placement.hpp"

#include <algorithm>
#include <cmath>

namespace warpscope {
namespace {

bool fits(const Region& bounds, const Region& world) {
  return !world.empty() && bounds.width == world.width && bounds.height % world.height == 0;
}

Placement in_world(const Region& bounds, const Region& world) {
  return {bounds, world.height, {world.x, world.y}, {1, 1}, true};
}

Placement stretched(const Region& bounds, glm::dvec2 corner, glm::dvec2 size) {
  if (bounds.empty()) return {};
  return {bounds, bounds.height, corner, size / glm::dvec2(bounds.width, bounds.height)};
}

}  // namespace

glm::dvec2 Placement::centre_of(Point element) const {
  return to_world(glm::dvec2(element.x, bounds.y + (element.y - bounds.y) % plane_rows) + 0.5);
}

std::optional<Point> Placement::element_at(glm::dvec2 point, std::int64_t plane) const {
  const glm::dvec2 place = from_world(point);
  const Point element{std::llround(std::floor(place.x)), std::llround(std::floor(place.y))};
  const Point in_plane{element.x, element.y + plane * plane_rows};
  if (!first_plane().contains(element)) return std::nullopt;
  return bounds.contains(in_plane) ? in_plane : element;
}

Region Placement::between(glm::dvec2 least, glm::dvec2 most) const {
  const glm::dvec2 from = from_world(least);
  const glm::dvec2 to = from_world(most);
  const Point first{std::llround(std::floor(from.x)), std::llround(std::floor(from.y))};
  return intersect({first.x, first.y, std::llround(std::ceil(to.x)) - first.x, std::llround(std::ceil(to.y)) - first.y},
                   first_plane());
}

std::vector<Placement> place_fields(const std::vector<Region>& fields, bool world_is_field, const Region& world,
                                    const Region& room) {
  // A narrow field gets more than its share of the width, so that it can be seen and named.
  const auto weight = [](const Region& field) { return std::sqrt(static_cast<double>(field.width)) + 2; };
  const glm::dvec2 size(room.width, room.height);
  const double gap = 0.03 * size.x;
  double weights = 0;
  for (const Region& field : fields) weights += weight(field);

  std::vector<Placement> placements;
  glm::dvec2 corner = glm::dvec2(room.x, room.y) + glm::dvec2(gap, 0.1 * size.y);
  for (const Region& field : fields) {
    const double width = (size.x - gap * static_cast<double>(fields.size() + 1)) * weight(field) / weights;
    if (world_is_field) {
      placements.push_back(fits(field, world) ? in_world(field, world) : Placement{});
    } else {
      placements.push_back(stretched(field, corner, {width, 0.8 * size.y}));
    }
    corner.x += width + gap;
  }
  return placements;
}

Placement place_items(const Region& items, bool world_is_field, const Region& world, const Region& room) {
  if (items.empty()) return {};
  if (world_is_field && items.width == world.width && items.height == world.height) return in_world(items, world);
  const glm::dvec2 most = 0.94 * glm::dvec2(room.width, room.height);
  const glm::dvec2 counts(items.width, items.height);
  glm::dvec2 size = counts * std::min(most.x / counts.x, most.y / counts.y);
  if (size.x < most.x / 8 || size.y < most.y / 8) size = most;
  return stretched(items, glm::dvec2(room.x, room.y) + (glm::dvec2(room.width, room.height) - size) / 2.0, size);
}

}  // namespace warpscope
