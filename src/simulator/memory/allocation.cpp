#include "simulator/memory/allocation.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "core/integers.hpp"
#include "simulator/model/host_pointers.hpp"

namespace warpscope::simulator {

Allocation::Allocation(Region described, TouchedPages* touched)
    : region_(std::move(described)),
      touched_(touched),
      base_(region_.address / line_bytes * line_bytes),
      size_(round_up(static_cast<std::int64_t>(region_.address - base_) + region_.bytes, line_bytes)),
      data_(pointer_to(base_)),
      all_defined_(region_.kind == Region::Kind::host || (region_.fetch && region_.kind != Region::Kind::device)),
      pages_(divide_up(static_cast<std::int64_t>(size_), page_bytes)),
      fetched_(region_.fetch ? size_ / fetch_bytes + 1 : 0) {
  if (region_.kind != Region::Kind::host || region_.fetch) {
    own_data_ = ZeroedBytes(size_);
    data_ = own_data_.data();
  }
  if (!all_defined_) defined_ = ZeroedBytes(size_);
}

void Allocation::fetch(std::uint64_t offset) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  std::atomic<bool>& fetched = fetched_[offset / fetch_bytes];
  if (fetched) return;
  const std::uint64_t start = offset / fetch_bytes * fetch_bytes;
  const std::uint64_t first = std::max(start, offset_of(region_.address));
  const std::uint64_t end = std::min(start + fetch_bytes, offset_of(region_.address) + region_.bytes);
  if (first < end) region_.fetch(address_of(first), {data_ + first, end - first});
  fetched = true;
}

void Allocation::define(std::uint64_t offset, std::uint64_t bytes, const std::byte* bits) {
  if (all_defined_) return;
  for (const std::uint64_t end = offset + bytes; offset < end;) {
    const std::uint64_t start = offset / page_bytes * page_bytes;
    const std::uint64_t count = std::min(end, start + page_bytes) - offset;
    Page& page = pages_[offset / page_bytes];
    if (bits != nullptr) {
      if (page.all_defined) std::memset(defined_.data() + start, 0xff, page_bytes);
      page.all_defined = false;
      std::memmove(defined_.data() + offset, bits, count);
      bits += count;
    } else if (count == page_bytes) {
      page.all_defined = true;
    } else if (!page.all_defined) {
      std::memset(defined_.data() + offset, 0xff, count);
    }
    offset += count;
  }
}

RaceCells& Allocation::cells(std::uint64_t offset, bool frugal) {
  Page& page = pages_[offset / page_bytes];
  if (page.is_touched) return *page.cells;
  const std::uint64_t start = offset / page_bytes * page_bytes;
  if (!page.cells) {
    page.cells = std::make_unique<RaceCells>();
    page.cells->reset(static_cast<std::uint32_t>(std::min<std::uint64_t>(page_bytes, size_ - start)), frugal);
  }
  if (touched_ != nullptr) touched_->add(address_of(start));
  page.is_touched = true;
  return *page.cells;
}

const RaceCells& Allocation::take_touched_page(std::uint64_t offset) {
  Page& page = pages_[offset / page_bytes];
  page.is_touched = false;
  return *page.cells;
}

std::array<Record, 3> Allocation::records_at(std::uint64_t offset) const {
  const std::unique_ptr<RaceCells>& cells = pages_[offset / page_bytes].cells;
  return cells ? cells->records_at(offset % page_bytes) : std::array<Record, 3>{};
}

void Allocation::end_launch(bool whole) {
  if (!region_.fetch) return;
  all_defined_ = all_defined_ || !whole;
  if (std::ranges::none_of(fetched_, [](const std::atomic<bool>& fetched) { return fetched.load(); })) return;
  for (std::atomic<bool>& fetched : fetched_) fetched = false;
  own_data_ = ZeroedBytes(size_);
  data_ = own_data_.data();
}

void Allocation::free(HostCall call) {
  region_.is_freed = true;
  region_.freed_at = call;
  region_.fetch = nullptr;
  own_data_ = {};
  defined_ = {};
  data_ = nullptr;
  pages_ = std::vector<Page>();
  fetched_ = std::vector<std::atomic<bool>>();
}

}  // namespace warpscope::simulator
