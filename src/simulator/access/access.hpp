#pragma once

#include <optional>

#include "simulator/state/turn.hpp"

namespace warpscope::simulator {

// Runs a load, a store or an atomic. Returns false, having done nothing, if it needs the block to be alone.
[[nodiscard]] bool access_memory(const Issue& issue);

void load_argument(const Issue& issue);
void fence(const Issue& issue);

// A byte at a generic address, for printf and assert. It is not counted or checked for races.
struct PeekedByte {
  std::byte value{};
  bool is_defined = true;
  OriginId origin = 0;  // if one is known
};
std::optional<PeekedByte> peek(const Issue& issue, int lane, Address address);

}  // namespace warpscope::simulator
