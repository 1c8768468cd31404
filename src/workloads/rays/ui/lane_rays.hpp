#pragma once

#include <array>
#include <optional>

#include "engine/warps/warp_replay.hpp"

namespace warpscope::rays {

// The ray that a lane is following at some position in a replay, and how far it has come.
struct LaneRay {
  std::optional<Point> ray;  // its column and row
  std::size_t bounces = 0;
  bool has_finished = true;  // it reads no more of the target
};

// In `thrust` and `tuned` a warp takes one set of rays after another, and its accesses tell which.
std::array<LaneRay, simulator::warp_size> lane_rays_at(const WarpReplay& replay, std::size_t position);

}  // namespace warpscope::rays
