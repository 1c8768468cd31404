#pragma once

#include <optional>
#include <vector>

#include "simulator/memory/address_space.hpp"
#include "simulator/memory/work_log.hpp"

namespace warpscope::simulator {

// What works have done to the host's regions that are used in place, for checking the host's own accesses against. It
// reads the records of the race check.
class HostView {
 public:
  // Pages of which a work used every allocated byte.
  struct Pages {
    Address begin = 0;
    Address end = 0;
    bool are_changed = false;  // it changed every one
  };
  struct Footprint {
    std::vector<Pages> whole_pages;  // in rising order
    bool has_changes = false;        // on any page, whole or not
  };

  // A work's access that one of the host's races with.
  struct Conflict {
    const Region* region = nullptr;
    const LoggedWork* work = nullptr;
    Record record = 0;
    Address address = 0;
  };

  HostView(AddressSpace& memory, const WorkLog& works) : memory_(memory), works_(works) {}

  [[nodiscard]] const LoggedWork& latest_work() const { return works_.present(); }
  // That of the latest work. It must be called after every work, or after none.
  Footprint take_footprint();

  // `seen` is the vector clock of the works that the host has waited for.
  [[nodiscard]] std::optional<Conflict> conflict_at(Address address, bool host_writes,
                                                    const std::vector<std::int64_t>& seen) const;

 private:
  AddressSpace& memory_;
  const WorkLog& works_;
};

}  // namespace warpscope::simulator
