#pragma once

#include <array>
#include <cstdint>

namespace warpscope::gpu {

// The grid, the block and the dynamic shared memory of a kernel launch.
struct LaunchShape {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  std::int64_t shared_bytes = 0;  // dynamic
  const void* kernel = nullptr;   // set by a LaunchWatch that keeps the latest launch

  [[nodiscard]] std::int64_t blocks() const { return std::int64_t{grid[0]} * grid[1] * grid[2]; }
  [[nodiscard]] std::int64_t threads() const { return std::int64_t{block[0]} * block[1] * block[2]; }
};

}  // namespace warpscope::gpu
