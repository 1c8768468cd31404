#pragma once

#include <memory>

#include "engine/model/run.hpp"
#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

constexpr int deepest_column = 65536;

struct StackProblem : Problem {
  std::shared_ptr<const Cube> cube;
  int axis = 0;  // which of frames, rows and columns is z
  Operation operation;
  ColumnLayout layout;
  // A plane's shape without z, as a picture. A "pixel" is one channel of one point of such a picture, and has one
  // column.
  Size size;
  int channels = 1;
  Index planes = 1;

  [[nodiscard]] ElementType type() const { return cube->type; }
  [[nodiscard]] Index plane_pixels() const { return size.width * size.height * channels; }
  [[nodiscard]] Index pixels() const { return planes * plane_pixels(); }
  [[nodiscard]] bool in_colour() const { return is_colour(channels); }
  // The index of z in the cube's shape.
  [[nodiscard]] int z_axis() const { return static_cast<int>(cube->planes.axes().size()) + axis; }

  [[nodiscard]] ElementType result_type() const { return operation.result_type(type()); }
  [[nodiscard]] Shape result_shape() const;
  [[nodiscard]] ColumnLayout result_layout() const { return operation.sorts() ? layout : ColumnLayout{pixels(), 1}; }
  [[nodiscard]] Index result_bytes() const { return pixels() * result_layout().depth * result_type().bytes; }
};

inline const StackProblem& as_stack(const Problem& problem) { return static_cast<const StackProblem&>(problem); }

}  // namespace warpscope::stack
