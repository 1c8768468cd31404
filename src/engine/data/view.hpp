#pragma once

#include <glm/vec2.hpp>

#include "core/parameter.hpp"
#include "engine/data/band.hpp"

namespace warpscope {

// The camera: which part of the world a picture shows, and how. Where the world is a field, one unit of it is one
// element. y grows downward.
struct View {
  glm::ivec2 size{0};       // of the picture, in pixels
  glm::dvec2 centre{0};     // the point of the world in the picture's middle
  double scale = 1;         // pixels for one unit of the world
  bool grid = true;         // lines between the elements, where they are large enough
  Values look;              // the workload's own settings that change the picture and not the result
  bool difference = false;  // the picture is a map of where two runs differ

  [[nodiscard]] glm::dvec2 to_world(glm::dvec2 pixel) const {
    return centre + (pixel - glm::dvec2(size) / 2.0) / scale;
  }
  [[nodiscard]] glm::dvec2 to_pixel(glm::dvec2 point) const {
    return (point - centre) * scale + glm::dvec2(size) / 2.0;
  }

  // Every element that touches the picture.
  [[nodiscard]] Region visible() const;

  // Shows all of `bounds`.
  void fit(const Region& bounds);
  // Multiplies the scale, within limits that suit `bounds`. The point under `pixel` stays there.
  void zoom(double factor, glm::dvec2 pixel, const Region& bounds);
  // Moves the field by so many pixels, but never out of sight.
  void pan(glm::dvec2 pixels, const Region& bounds);

  friend bool operator==(const View&, const View&) = default;
};

}  // namespace warpscope
