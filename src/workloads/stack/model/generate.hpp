#pragma once

#include <stop_token>

#include "core/parameter.hpp"
#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

// The settings of a generated stack.
struct Recipe {
  std::string generator;  // sky, noise or awkward
  Size size;
  int depth = 1;
  int axis = 0;  // the position of z in the shape, which changes the layout but not the frames
  ElementType type;
  std::uint64_t seed = 0;
};

Cube generate(const Recipe& recipe, const std::stop_token& stop);

}  // namespace warpscope::stack
