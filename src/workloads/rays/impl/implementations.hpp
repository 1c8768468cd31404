#pragma once

#include <vector>

#include "engine/model/implementation.hpp"

// Each implementation is defined in the file of its name in impl/, except `thrust`, `thrust-cpu` and `aos`, which are
// in wavefront.cu, and `directions`, in global.cu.
namespace warpscope::rays {

Implementation reference_implementation();
Implementation thrust_cpu_implementation();
Implementation cpu_implementation();
Implementation global_implementation();
Implementation shared_implementation();
Implementation thrust_implementation();
Implementation aos_implementation();
Implementation directions_implementation();
Implementation tuned_implementation();

inline std::vector<Implementation> implementations() {
  return {reference_implementation(), thrust_cpu_implementation(), cpu_implementation(),
          global_implementation(),    shared_implementation(),     thrust_implementation(),
          aos_implementation(),       directions_implementation(), tuned_implementation()};
}

}  // namespace warpscope::rays
