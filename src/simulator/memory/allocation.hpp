#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "simulator/memory/race_cells.hpp"
#include "simulator/memory/touched_pages.hpp"
#include "simulator/memory/zeroed_bytes.hpp"
#include "simulator/model/region.hpp"

namespace warpscope::simulator {

// A warp's access of global memory is handled a cache line at a time.
constexpr std::uint32_t line_bytes = 128;
constexpr std::uint32_t page_bytes = 4096;

// A region with its bytes, which of their bits have been written, and who last touched them. Offsets count from the
// start of the cache line in which the region starts. Different threads may change different pages at once.
class Allocation {
 public:
  // If there is a list, each page joins it when its cells are first used, and again after take_touched_page().
  Allocation(Region described, TouchedPages* touched);

  [[nodiscard]] const Region& region() const { return region_; }
  [[nodiscard]] std::uint64_t offset_of(Address address) const { return address - base_; }
  [[nodiscard]] Address address_of(std::uint64_t offset) const { return base_ + offset; }

  // Valid to the end of the page, or of the region if it has no `fetch`.
  std::byte* data(std::uint64_t offset) {
    if (!fetched_.empty() && !fetched_[offset / fetch_bytes].load(std::memory_order_acquire)) fetch(offset);
    return data_ + offset;
  }

  // A set bit for each bit that has been written, to the end of the page. Null if all of them have.
  [[nodiscard]] std::byte* defined(std::uint64_t offset) {
    return all_defined_ || pages_[offset / page_bytes].all_defined ? nullptr : defined_.data() + offset;
  }
  // Says which bits of a range are written: those of `bits`, or all if that is null.
  void define(std::uint64_t offset, std::uint64_t bytes, const std::byte* bits);

  RaceCells& cells(std::uint64_t offset, bool frugal);
  const RaceCells& take_touched_page(std::uint64_t offset);
  [[nodiscard]] std::array<Record, 3> records_at(std::uint64_t offset) const;

  // For a region with a `fetch`: drops the copy. Unless the launch was simulated whole, the blocks that were left out
  // may have written anywhere.
  void end_launch(bool whole);
  void free(HostCall call);

 private:
  static constexpr std::uint64_t fetch_bytes = 1 << 16;

  struct Page {
    std::unique_ptr<RaceCells> cells;
    bool all_defined = false;
    bool is_touched = false;
  };

  void fetch(std::uint64_t offset);

  Region region_;
  TouchedPages* touched_;
  Address base_;
  std::uint64_t size_;
  ZeroedBytes own_data_;
  std::byte* data_;
  ZeroedBytes defined_;
  bool all_defined_;
  std::vector<Page> pages_;
  std::vector<std::atomic<bool>> fetched_;
};

}  // namespace warpscope::simulator
