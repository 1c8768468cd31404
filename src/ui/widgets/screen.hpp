#pragma once

#include "engine/compare/placement.hpp"
#include "engine/data/view.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {

// A picture's place in the window, and the way there from the world.
struct Screen {
  Rect area;
  const View& view;
  double density;  // the picture's pixels for each unit of window coordinates

  [[nodiscard]] ImVec2 at(glm::dvec2 point) const {
    // Far outside the window, a float no longer holds a line straight.
    constexpr double far = 20'000;
    const glm::dvec2 place = to_glm(area.min) + view.to_pixel(point) / density;
    return to_imgui({std::clamp(place.x, -far, far), std::clamp(place.y, -far, far)});
  }
  [[nodiscard]] Rect of(const Region& region, const Placement& placement) const {
    return {at(placement.to_world({region.x, region.y})), at(placement.to_world({region.right(), region.bottom()}))};
  }
  [[nodiscard]] Region visible(const Placement& placement) const {
    return placement.between(view.to_field({0, 0}), view.to_field(view.size));
  }
  // An element's size in the window.
  [[nodiscard]] glm::dvec2 unit(const Placement& placement) const { return placement.unit * view.scale / density; }
};

}  // namespace warpscope::ui
