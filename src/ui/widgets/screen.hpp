#pragma once

#include "engine/compare/placement.hpp"
#include "engine/data/view.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {

// Says where a pane's picture is in the window, and converts from the world (the plane that the camera moves over) to
// the window coordinates that ImGui draws in. For example, in WorkloadUi::draw_over():
//
//   ImGui::GetWindowDrawList()->AddRect(screen.at({0, 0}), screen.at({16, 16}), colours::accent);
struct Screen {
  Rect area;         // the picture, in window coordinates
  const View& view;  // the camera
  double density;    // the picture's pixels for each unit of window coordinates

  // The window position of a point of the world.
  [[nodiscard]] ImVec2 at(glm::dvec2 point) const {
    // The position is clamped, because far outside the window a float is too coarse to keep a line straight.
    constexpr double far = 20'000;
    const glm::dvec2 place = to_glm(area.min) + view.to_pixel(point) / density;
    return to_imgui({std::clamp(place.x, -far, far), std::clamp(place.y, -far, far)});
  }
  // The window rectangle of a region of a field. `placement` says where that field lies in the world.
  [[nodiscard]] Rect of(const Region& region, const Placement& placement) const {
    return {at(placement.to_world({region.x, region.y})), at(placement.to_world({region.right(), region.bottom()}))};
  }
  // The elements of a placed field that the picture shows.
  [[nodiscard]] Region visible(const Placement& placement) const {
    return placement.between(view.to_world({0, 0}), view.to_world(view.size));
  }
  // The size of one element of a placed field, in window coordinates.
  [[nodiscard]] glm::dvec2 unit(const Placement& placement) const { return placement.unit * view.scale / density; }
};

}  // namespace warpscope::ui
