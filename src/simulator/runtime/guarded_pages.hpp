#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "simulator/card/streams.hpp"
#include "simulator/memory/host_view.hpp"

namespace warpscope::simulator::runtime {

// The protection of pinned and managed pages. Until the host has waited for a work, it faults on writing a page that
// the work used all of, and on any access of a page that the work changed all of.
class GuardedPages {
 public:
  struct Range {
    Address begin = 0;
    Address end = 0;
  };
  using Loan = std::list<Range>::const_iterator;

  [[nodiscard]] bool is_empty() const { return uses_.empty(); }
  // These three take effect at the next close().
  void add(const LoggedWork& work, const std::vector<HostView::Pages>& pages);
  // Returns whether there were any.
  bool remove_works_in(const VectorClock& seen);
  void remove_all() { uses_.clear(); }

  void open();
  void close();
  // The PROT_ bits that close() gave the page.
  [[nodiscard]] int protection_of(Address page) const;

  // The page stays open from now on.
  void give_up(Address page);
  // The pages of these bytes stay open until the loan is given back.
  Loan lend(Range bytes);
  void give_back(Loan loan);

 private:
  struct Use {
    std::int64_t position = 0;  // of its work, in the stream
    std::int64_t added = 0;     // the count of works then
  };
  using Key = std::tuple<Address, Address, bool, int>;  // the pages, whether they are changed, and the stream

  [[nodiscard]] std::vector<Range> joined_ranges(bool are_changed) const;
  void close_within(Range limits) const;
  void protect_around_holes(Range range, int protection) const;

  std::map<Key, Use> uses_;
  std::int64_t works_ = 0;
  std::vector<Range> read_only_;  // these two are as close() left them
  std::vector<Range> unreadable_;
  std::set<Address> given_up_;
  std::list<Range> loans_;
};

constexpr Address page_of(Address address) { return address / page_bytes * page_bytes; }

// Sets the PROT_ bits of one page.
void protect_page(Address page, int protection);

}  // namespace warpscope::simulator::runtime
