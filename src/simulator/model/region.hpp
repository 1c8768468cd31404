#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "simulator/model/launch.hpp"

namespace warpscope::simulator {

// A range of addresses that kernels may use: an allocation, or a variable of a module.
struct Region {
  enum class Kind {
    device,    // from cudaMalloc and its kin
    variable,  // __device__
    constant,  // __constant__
    host,      // pinned, registered or managed. The host's writes go unseen, so all of it counts as written
  };

  Kind kind = Kind::device;
  Address address = 0;
  std::int64_t bytes = 0;
  std::string name;  // a variable's
  HostCall allocated_at = no_call;
  bool is_freed = false;
  HostCall freed_at = no_call;

  // If it is set, the bytes live elsewhere, such as on a card. The simulator then works on a copy, which it reads piece
  // by piece as a launch needs it and drops afterwards. It is called on any thread, one call at a time. Without it, a
  // host region is used in place, at its address, and the simulator keeps the bytes of the others.
  std::function<void(Address, std::span<std::byte>)> fetch;

  [[nodiscard]] bool contains(Address first, std::int64_t count) const {
    return count <= bytes && first - address <= static_cast<Address>(bytes - count);
  }
};

}  // namespace warpscope::simulator
