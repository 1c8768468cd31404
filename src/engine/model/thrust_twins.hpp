#pragma once

#include "engine/model/implementation.hpp"

namespace warpscope {

// One Thrust source gives a workload two implementations, which differ only in their execution policy: `thrust` on the
// GPU, and `thrust-cpu` through TBB. This makes the second from the first. `host` needs only its speed_rank,
// memory_bytes and start.
inline Implementation on_host_through_tbb(const Implementation& thrust, Implementation host) {
  host.name = "thrust-cpu";
  host.technique = "The source of thrust, on the CPU's threads through TBB";
  host.builds_on = "reference";
  host.idea = "the CPU's threads, through Thrust";
  host.sources = thrust.sources;
  return host;
}

}  // namespace warpscope
