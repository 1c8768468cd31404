#pragma once

#include <stop_token>

#include "core/parameter.hpp"
#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

struct Recipe {
  std::string scene;  // sky, noise or awkward
  Size size;
  int depth = 1;
  int axis = 0;  // where z goes in the shape. The frames are the same wherever it is
  ElementType type;
  std::uint64_t seed = 0;
};

Cube generate(const Recipe& recipe, const std::stop_token& stop);

}  // namespace warpscope::stack
