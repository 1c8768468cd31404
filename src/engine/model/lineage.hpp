#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/model/implementation.hpp"

// What a ratio of two implementations' speeds is to be put down to.
namespace warpscope {

// "global, plus a tile in shared memory". Empty for an implementation that builds on no other.
std::string lineage_of(const Implementation& implementation);

// An implementation's measured rate, or 0 if it has none.
struct Speed {
  const Implementation* implementation = nullptr;
  double rate = 0;
};

// A sentence for each implementation on the host that beats one on the device thanks to its `head_start`.
std::vector<std::string> head_starts(std::span<const Speed> speeds);

}  // namespace warpscope
