#pragma once

#include <vector>

#include "engine/model/implementation.hpp"

// Each implementation is defined in the file of its name in impl/, except `thrust-cpu`, which is in thrust.cu, and
// `grouped`, in coarse.cu.
namespace warpscope::nearest {

Implementation reference_implementation();
Implementation thrust_cpu_implementation();
Implementation cpu_implementation();
Implementation global_implementation();
Implementation shared_implementation();
Implementation coarse_implementation();
Implementation grouped_implementation();
Implementation thrust_implementation();
Implementation tuned_implementation();

inline std::vector<Implementation> implementations() {
  return {reference_implementation(), thrust_cpu_implementation(), cpu_implementation(),
          global_implementation(),    shared_implementation(),     thrust_implementation(),
          coarse_implementation(),    grouped_implementation(),    tuned_implementation()};
}

}  // namespace warpscope::nearest
