#pragma once

#include "simulator/execution/device.hpp"
#include "simulator/runtime/guarded_pages.hpp"
#include "simulator/runtime/reporter.hpp"

namespace warpscope::simulator::runtime {

// Finds the host's accesses of pinned and managed memory that race with work that it has not waited for. The simulator
// has done that work already, so the program would otherwise get a result here that a card does not give.
//
// A page is guarded only if such work uses every allocated byte of it. A right program therefore never meets a guard,
// which would make a system call fail. Registered memory is left out, since its pages hold other data, and may be a
// stack's. All calls need the runtime's lock.
class EarlyAccesses {
 public:
  // A card's pages belong to its driver, so nothing is guarded there.
  EarlyAccesses(Device& device, Reporter& reporter, bool on_card)
      : view_(device.host_view()), reporter_(reporter), is_on_(!on_card) {}

  // Whether a guarded page could lie there. It needs no lock.
  [[nodiscard]] bool may_guard(Address address) const { return is_on_ && AddressSpace::is_reserved(address); }

  // The Device uses the same pages, so they are open between these two.
  void before_work() { pages_.open(); }
  void after_work(const Work& work);
  void host_has_seen(const VectorClock& clock);

  // Reports an access that has faulted, if it races, and opens its page.
  void admit(Address address, bool is_write);

  // A system call does not fault on a guarded page, but fails. So its buffer is lent to it, and checked afterwards.
  GuardedPages::Loan lend(GuardedPages::Range buffer) { return pages_.lend(buffer); }
  void take_back(GuardedPages::Loan loan, GuardedPages::Range used, bool is_write);

 private:
  void close_pages();
  void report(const HostView::Conflict& conflict, bool is_write);

  HostView view_;
  Reporter& reporter_;
  const bool is_on_;
  GuardedPages pages_;
  VectorClock seen_;  // the works that the host has waited for, and those that are no longer checked
};

}  // namespace warpscope::simulator::runtime
