#pragma once

#include <cstdint>

#include "ptx/type.hpp"
#include "simulator/model/launch.hpp"

// Addresses outside global memory. Each has 32 bits, and its generic form has a high half that names the space. Shared
// variables and frames lie far apart, so that an overrun lands in nothing.
namespace warpscope::simulator {

constexpr std::uint32_t shared_window = 0xffff'5000;
constexpr std::uint32_t local_window = 0xffff'6000;
constexpr std::uint32_t param_window = 0xffff'7000;
constexpr std::uint32_t function_window = 0xffff'8000;

// 0 for a space whose addresses are generic as they are.
constexpr std::uint32_t window_of(ptx::Space space) {
  if (space == ptx::Space::shared) return shared_window;
  if (space == ptx::Space::local) return local_window;
  return space == ptx::Space::param ? param_window : 0;
}

constexpr ptx::Space space_of_window(std::uint32_t high_half) {
  if (high_half == shared_window) return ptx::Space::shared;
  if (high_half == local_window) return ptx::Space::local;
  return high_half == param_window ? ptx::Space::param : ptx::Space::global;
}

// Divides a window into slots. A slot's contents start in its middle, and slot 0 is left for null pointers.
struct Slots {
  int shift;

  [[nodiscard]] constexpr std::uint32_t start(std::size_t slot) const {
    return static_cast<std::uint32_t>((2 * slot + 3) << (shift - 1));
  }
  // A very large number for an address below the first slot.
  [[nodiscard]] constexpr std::size_t slot_of(std::uint32_t address) const { return std::size_t{address >> shift} - 1; }
  [[nodiscard]] constexpr std::size_t count() const { return (std::size_t{1} << (32 - shift)) - 1; }
};

constexpr Slots shared_slots{20};  // one for each variable
constexpr Slots local_slots{21};   // one for each depth of calls
constexpr std::uint32_t arguments_start = 1 << 20;

constexpr Address function_address(int function) {
  return Address{function_window} << 32 | static_cast<Address>(function);
}

}  // namespace warpscope::simulator
