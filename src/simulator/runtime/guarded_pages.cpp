#include "simulator/runtime/guarded_pages.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "simulator/model/host_pointers.hpp"

namespace warpscope::simulator::runtime {
namespace {

// Every work opens and closes all the pages. These bound what that costs a program that seldom waits.
constexpr std::int64_t guarded_works = 32;
constexpr std::size_t most_page_runs = 64;

void protect_range(GuardedPages::Range range, int protection) {
  if (range.begin < range.end) mprotect(pointer_to(range.begin), range.end - range.begin, protection);
}

GuardedPages::Range overlap_of(GuardedPages::Range a, GuardedPages::Range b) {
  return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

}  // namespace

void protect_page(Address page, int protection) { protect_range({page, page + page_bytes}, protection); }

void GuardedPages::add(const LoggedWork& work, const std::vector<HostView::Pages>& pages) {
  ++works_;
  std::erase_if(uses_, [this](const auto& use) { return works_ - use.second.added >= guarded_works; });
  std::size_t counts[2]{};
  for (const auto& [begin, end, are_changed] : pages) {
    if (++counts[are_changed ? 1 : 0] <= most_page_runs)
      uses_[{begin, end, are_changed, work.stream}] = {work.position, works_};
  }
}

bool GuardedPages::remove_works_in(const VectorClock& seen) {
  const auto is_seen = [&](const auto& use) {
    const int stream = std::get<int>(use.first);
    return stream < std::ssize(seen) && use.second.position < seen[stream];
  };
  return std::erase_if(uses_, is_seen) != 0;
}

std::vector<GuardedPages::Range> GuardedPages::joined_ranges(bool are_changed) const {
  std::vector<Range> ranges;
  for (const auto& [key, use] : uses_) {
    const auto& [begin, end, changed, stream] = key;
    if (changed != are_changed) continue;
    if (!ranges.empty() && begin <= ranges.back().end) {
      ranges.back().end = std::max(ranges.back().end, end);
    } else if (ranges.size() < most_page_runs) {
      ranges.push_back({begin, end});
    }
  }
  return ranges;
}

void GuardedPages::open() {
  for (std::vector<Range>* ranges : {&read_only_, &unreadable_}) {
    for (const Range range : *ranges) protect_range(range, PROT_READ | PROT_WRITE);
    ranges->clear();
  }
}

void GuardedPages::close() {
  open();
  read_only_ = joined_ranges(false);
  unreadable_ = joined_ranges(true);
  close_within({0, ~Address{0}});
}

void GuardedPages::close_within(Range limits) const {
  for (const Range range : read_only_) protect_around_holes(overlap_of(range, limits), PROT_READ);
  for (const Range range : unreadable_) protect_around_holes(overlap_of(range, limits), PROT_NONE);
}

// Another thread may be in a system call on a lent page, so that must not be closed even for a moment.
void GuardedPages::protect_around_holes(Range range, int protection) const {
  if (range.begin >= range.end) return;
  std::map<Address, Address> holes{{range.end, range.end}};
  for (auto page = given_up_.lower_bound(range.begin); page != given_up_.end() && *page < range.end; ++page)
    holes[*page] = *page + page_bytes;
  for (const Range loan : loans_) holes[loan.begin] = std::max(holes[loan.begin], loan.end);
  Address next = range.begin;
  for (const auto& [begin, end] : holes) {
    protect_range({next, std::min(begin, range.end)}, protection);
    next = std::max(next, end);
  }
}

int GuardedPages::protection_of(Address page) const {
  const auto holds = [page](Range range) { return page >= range.begin && page < range.end; };
  if (given_up_.contains(page) || std::ranges::any_of(loans_, holds)) return PROT_READ | PROT_WRITE;
  if (std::ranges::any_of(unreadable_, holds)) return PROT_NONE;
  return std::ranges::any_of(read_only_, holds) ? PROT_READ : PROT_READ | PROT_WRITE;
}

void GuardedPages::give_up(Address page) {
  given_up_.insert(page);
  protect_page(page, PROT_READ | PROT_WRITE);
}

GuardedPages::Loan GuardedPages::lend(Range bytes) {
  loans_.push_front({page_of(bytes.begin), page_of(bytes.end + page_bytes - 1)});
  for (const std::vector<Range>* ranges : {&read_only_, &unreadable_}) {
    for (const Range range : *ranges) protect_range(overlap_of(range, loans_.front()), PROT_READ | PROT_WRITE);
  }
  return loans_.begin();
}

void GuardedPages::give_back(Loan loan) {
  const Range pages = *loan;
  loans_.erase(loan);
  close_within(pages);
}

}  // namespace warpscope::simulator::runtime
