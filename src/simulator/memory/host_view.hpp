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
  // Whole pages, of which a work touched at least a byte each.
  struct Pages {
    Address begin = 0;
    Address end = 0;
    bool are_changed = false;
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
  // The pages that the latest work touched, in rising order. It must be called after every work, or after none.
  std::vector<Pages> take_pages();

  // `seen` is the vector clock of the works that the host has waited for.
  [[nodiscard]] std::optional<Conflict> conflict_at(Address address, bool host_writes,
                                                    const std::vector<std::int64_t>& seen) const;

 private:
  AddressSpace& memory_;
  const WorkLog& works_;
};

}  // namespace warpscope::simulator
