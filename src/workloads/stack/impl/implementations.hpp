#pragma once

#include <vector>

#include "engine/model/implementation.hpp"

// Each implementation is defined in the file of its name in impl/, except that thrust.cu also has thrust-cpu and
// per-pixel.
namespace warpscope::stack {

Implementation reference_implementation();
Implementation thrust_cpu_implementation();
Implementation cpu_implementation();
Implementation per_pixel_implementation();
Implementation global_implementation();
Implementation shared_implementation();
Implementation cooperative_implementation();
Implementation thrust_implementation();
Implementation tuned_implementation();

inline std::vector<Implementation> implementations() {
  return {reference_implementation(),   thrust_cpu_implementation(), cpu_implementation(),
          per_pixel_implementation(),   global_implementation(),     shared_implementation(),
          cooperative_implementation(), thrust_implementation(),     tuned_implementation()};
}

}  // namespace warpscope::stack
