#pragma once

#include "core/host_device.hpp"

// NVRTC reads this file, so it includes no standard header.
namespace warpscope::life {

// A Life-like rule. Bit n is set if a dead cell with n live neighbours is born, and bit 9 + n if a live one survives.
struct Rule {
  unsigned table = 0;

  [[nodiscard]] HOST_DEVICE constexpr unsigned next(unsigned alive, unsigned neighbours) const {
    return table >> (9 * alive + neighbours) & 1;
  }
  friend bool operator==(const Rule&, const Rule&) = default;
};

constexpr Rule conway{1 << 3 | 1 << (9 + 2) | 1 << (9 + 3)};

enum class Edge { torus, dead };

}  // namespace warpscope::life
