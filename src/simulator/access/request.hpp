#pragma once

#include "simulator/access/lane_data.hpp"
#include "simulator/state/turn.hpp"

namespace warpscope::simulator {

// A load, a store or an atomic of one warp, on its way between the registers and memory.
struct Request {
  explicit Request(const Issue& from);

  const Issue& issue;
  const Access& access = issue.operation.access;
  const std::uint32_t bytes = access.bytes();  // for each lane
  Row low;                                     // the halves of the addresses
  Row high;

  LaneData values;
  LaneMask undefined_lanes = 0;  // `defined` and `origins` are set for these lanes alone
  LaneData defined;
  Row origins;

  [[nodiscard]] bool loads() const { return issue.operation.kind == Operation::Kind::load; }
  [[nodiscard]] bool stores() const { return issue.operation.kind == Operation::Kind::store; }
  [[nodiscard]] Address address(int lane) const { return Address{high[lane]} << 32 | low[lane]; }
  [[nodiscard]] std::uint64_t first_word(int lane) const;
  [[nodiscard]] bool has_defined_bits(int lane) const;  // for one of undefined_lanes
  [[nodiscard]] Record record() const;                  // of lane 0

  void take_from_registers();
  void give_to_registers() const;

  // Notes which of the loaded bits were never written. `earlier` gives the origins of those that were stored undefined.
  [[gnu::noinline]] void note_undefined(const Footprint& footprint, const std::byte* defined_bits,
                                        const Scratchpad* earlier, const ArrayName& array);
  // Does the atomic for each lane in turn, and leaves the old values here.
  void combine(const Footprint& footprint, std::byte* memory, Combine operation);
  // For lanes whose access is not made.
  void load_zeros(LaneMask lanes);

  void record_step(ptx::Space space, LaneMask lanes, int cost, const Row* offsets = nullptr) const;
};

void store_undefined(const Request& request, Scratchpad& memory, const Footprint& footprint);

// Loads from shared or local memory, stores to it, or does an atomic there. Returns the lanes whose store changed
// nothing. `name` gives the ArrayName.
template <class Name>
LaneMask access_scratchpad(Request& request, Scratchpad& memory, const Footprint& footprint, Name name) {
  LaneMask unchanged = 0;
  if (!request.stores() && !footprint.is_all_set(memory.defined.data()))
    request.note_undefined(footprint, memory.defined.data(), &memory, name());
  if (request.loads()) {
    footprint.gather(request.values.data(), memory.data.data());
    return unchanged;
  }
  if (request.stores()) {
    unchanged = footprint.overwrite(memory.data.data(), request.values.data());
  } else {
    request.combine(footprint, memory.data.data(), request.access.combine_shared);
  }
  footprint.scatter(memory.defined.data(), all_defined.data());
  if ((request.undefined_lanes & footprint.lanes) != 0 && !request.access.overwrites)
    store_undefined(request, memory, footprint);
  return unchanged;
}

}  // namespace warpscope::simulator
