#pragma once

#include <vector>

#include "engine/implementation.hpp"

// Each is defined in the file of its name in impl/.
namespace warpscope::life {

Implementation reference_implementation();
Implementation cpu_implementation();
Implementation thrust_cpu_implementation();
Implementation two_pass_implementation();
Implementation global_implementation();
Implementation streams_implementation();
Implementation shared_implementation();
Implementation thrust_implementation();
Implementation tuned_implementation();

inline std::vector<Implementation> implementations() {
  return {reference_implementation(), thrust_cpu_implementation(), cpu_implementation(),
          two_pass_implementation(),  global_implementation(),     streams_implementation(),
          shared_implementation(),    thrust_implementation(),     tuned_implementation()};
}

}  // namespace warpscope::life
