#pragma once

#include <vector>

#include "core/parameter.hpp"

namespace warpscope::life {

inline std::vector<Parameter> look_parameters() {
  return {{.name = "colour",
           .label = "Colour",
           .help = "What a cell's colour shows: its state, the generations since it changed, or how often it changes",
           .initial = "state",
           .choices = {"state", "age", "activity"}}};
}

inline std::string colouring_of(const Values& look) { return look.has("colour") ? look.text("colour") : "state"; }

}  // namespace warpscope::life
