#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "simulator/memory/ordering.hpp"

namespace warpscope::simulator {

// Two accesses of the same bytes that conflict, and that nothing orders.
struct Race {
  Record earlier = 0;
  Record later = 0;
  Distance distance = Distance::ordered;
  std::uint32_t offset = 0;
};

// The accesses that later ones may race with, for a page of global memory or a block's shared memory.
//
// Each cell keeps its last write, and two of the accesses that do not conflict with their like: the newest, and an
// older one that is not ordered before it. Whichever thread writes next, one of those two is another's. Cells are as
// large as the accesses so far allow, so an array of floats takes a quarter of the cells that bytes would.
class RaceCells {
 public:
  // Forgets all accesses. If `frugal`, cells of one byte keep no older access, which saves a third of their memory.
  void reset(std::uint32_t bytes, bool frugal);

  // One access of `bytes`, a power of two, by each of `lanes`. `record` is that of lane 0.
  struct Request {
    const Row& offsets;
    LaneMask lanes;
    std::uint32_t bytes;
    Record record;
    // The lanes whose write leaves the bytes as they were, when lanes write in rising order.
    LaneMask unchanged = 0;
  };

  // Checks the accesses against the earlier ones, adds their races to `races`, and remembers them.
  [[gnu::noinline]] void access(const Request& request, const Ordering& ordering, std::vector<Race>& races);

  // Whether a read now could race with anything.
  [[nodiscard]] bool has_unordered_change(const Ordering& ordering) const {
    return latest_change() >= ordering.ordered_below();
  }
  [[nodiscard]] Record latest_change() const { return std::max(writes_.latest, latest_atomic_); }
  // The accesses of a byte that are remembered, its last write first.
  [[nodiscard]] std::array<Record, 3> records_at(std::uint32_t offset) const;

  // What the accesses from the record `first` on have done to every one of the first `bytes`. Polls do not count.
  enum class Coverage { partial, used, changed };
  [[nodiscard]] Coverage coverage_since(Record first, std::uint32_t bytes) const;

 private:
  struct Plane {
    std::vector<Record> cells;  // empty until the first access
    int shift = 0;              // a cell has 2^shift bytes
    Record latest = 0;
  };

  [[gnu::noinline]] void refine(Plane& plane, int shift) const;
  void coarsen_if_covered(Plane& plane, const Request& request) const;
  void write(const Request& request, const Ordering& ordering, std::vector<Race>& races);
  void check_against_writes(const Request& request, const Ordering& ordering, std::vector<Race>& races) const;
  void check_against_others(const Request& request, const Ordering& ordering, std::vector<Race>& races) const;
  void remember(const Request& request, Ordering ordering);

  std::uint32_t bytes_ = 0;
  bool frugal_ = false;
  Plane writes_;
  Plane newest_;
  Plane older_;  // empty, or with the cells of newest_
  Record latest_read_ = 0;
  Record latest_atomic_ = 0;
};

}  // namespace warpscope::simulator
