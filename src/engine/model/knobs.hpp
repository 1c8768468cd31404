#pragma once

#include <string>
#include <vector>

#include "core/parameter.hpp"

namespace warpscope {

// The knob for the threads of a block: a count, or a Size for a block of two dimensions. Scenes and command lines hold
// a knob's name, so an implementation must keep the one that it has.
inline Parameter block_knob(const Value& initial, std::vector<std::string> choices, std::string name = "block") {
  return {.name = std::move(name),
          .label = "Block",
          .help = std::holds_alternative<Size>(initial)
                      ? "The threads of a block, across and down. A warp reads best along one row"
                      : "The threads of a block",
          .initial = initial,
          .unit = "threads",
          .choices = std::move(choices)};
}

}  // namespace warpscope
