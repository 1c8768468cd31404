#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "simulator/model/launch.hpp"

namespace warpscope::simulator {

inline Address address_of(const void* pointer) { return std::bit_cast<Address>(pointer); }

template <class T = std::byte>
T* pointer_to(Address address) {
  return std::bit_cast<T*>(address);
}

// Whether the host can read the first and the last of these bytes.
bool host_can_read(Address address, std::int64_t bytes);

}  // namespace warpscope::simulator
