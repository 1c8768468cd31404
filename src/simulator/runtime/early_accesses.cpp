#include "simulator/runtime/early_accesses.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

#include "simulator/runtime/crashes.hpp"
#include "simulator/runtime/pointers.hpp"

namespace warpscope::simulator::runtime {
namespace {

// The work, and all before it in its stream.
VectorClock clock_through(const LoggedWork& work) {
  VectorClock clock(work.stream + 1);
  clock.back() = work.position + 1;
  return clock;
}

Finding early_access_finding(const HostView::Conflict& conflict, bool host_writes, HostCall call) {
  const LoggedWork& work = *conflict.work;
  const bool is_kernel = work.lines != nullptr;
  const std::string_view host_verb = host_writes ? "writes" : "reads";
  std::string_view verb = kind_of(conflict.record) == AccessKind::read ? "reads" : "writes";
  if (kind_of(conflict.record) == AccessKind::atomic) verb = "updates";
  const std::string actor = is_kernel ? work.thread_name(conflict.record) + " of " + work.name : work.name;
  return {.code = Code::race,
          .text = fmt::format(
              "At byte {} of {}, the host {} what {} {}, without waiting for it. {} returns at once, so on a card the "
              "work may still be under way. Synchronise first, with cudaDeviceSynchronize() or by waiting for {}.",
              fmt::group_digits(conflict.address - conflict.region->address), array_text(*conflict.region), host_verb,
              actor, verb, is_kernel ? "A launch" : "That call",
              work.stream == 0 ? "the default stream" : fmt::format("stream {}", work.stream)),
          .kernel = is_kernel ? work.name : "",
          .places = {{.call = call, .note = fmt::format("the host {} here", host_verb)},
                     work.place(work.layout.line(conflict.record), fmt::format("{} {} here", actor, verb))},
          .allocation = conflict.region->allocated_at};
}

}  // namespace

void EarlyAccesses::after_work(const Work& work) {
  const HostView::Footprint footprint = view_.take_footprint();
  const LoggedWork& logged = view_.latest_work();
  // A flag can tell the host that a kernel is done, and all before it. The flag is set already when the host first
  // looks, so that cannot be told from a read that is too early.
  if (logged.may_signal_host && footprint.has_changes) {
    merge(seen_, work.after);
    merge(seen_, clock_through(logged));
  }
  pages_.add(logged, footprint.whole_pages);
  pages_.remove_works_in(seen_);
  close_pages();
}

// A handler of the program's own would take a fault for a crash.
void EarlyAccesses::close_pages() {
  if (!pages_.is_empty() && !handles_guarded_pages()) pages_.remove_all();
  pages_.close();
}

void EarlyAccesses::host_has_seen(const VectorClock& clock) {
  merge(seen_, clock);
  if (pages_.remove_works_in(seen_)) close_pages();
}

void EarlyAccesses::admit(Address address, bool is_write) {
  if (const std::optional<HostView::Conflict> conflict = view_.conflict_at(address, is_write, seen_))
    report(*conflict, is_write);
  const Address page = page_of(address);
  if (const int protection = pages_.protection_of(page); (protection & (is_write ? PROT_WRITE : PROT_READ)) != 0) {
    protect_page(page, protection);
  } else {
    pages_.give_up(page);
  }
}

void EarlyAccesses::take_back(GuardedPages::Loan loan, GuardedPages::Range used, bool is_write) {
  pages_.give_back(loan);
  for (Address address = used.begin; address < used.end; ++address) {
    if ((pages_.protection_of(page_of(address)) & (is_write ? PROT_WRITE : PROT_READ)) != 0) {
      address = page_of(address) + page_bytes - 1;
    } else if (const std::optional<HostView::Conflict> conflict = view_.conflict_at(address, is_write, seen_)) {
      report(*conflict, is_write);
    }
  }
}

// The work then counts as waited for, so that one missing wait gives one finding.
void EarlyAccesses::report(const HostView::Conflict& conflict, bool is_write) {
  reporter_.report(early_access_finding(conflict, is_write, reporter_.backtrace()));
  host_has_seen(clock_through(*conflict.work));
}

}  // namespace warpscope::simulator::runtime
