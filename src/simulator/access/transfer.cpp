#include "simulator/access/transfer.hpp"

#include <bit>
#include <stdexcept>

#include "simulator/access/faults.hpp"

namespace warpscope::simulator {

Transfer::Range Transfer::touch(Address address, std::uint64_t bytes, AccessKind kind) {
  Allocation* const allocation = memory_.find(address, static_cast<std::int64_t>(bytes));
  if (allocation == nullptr) throw std::logic_error("a copy's range must lie within one region");
  const Releases no_releases;
  const Viewpoint viewpoint;
  const Ordering ordering{works_, no_releases, viewpoint};
  std::vector<Race> races;
  Row offsets{};

  // The range is taken in the largest aligned pieces that it has, so that a page needs few cells.
  const std::uint64_t start = allocation->offset_of(address);
  for (std::uint64_t offset = start; offset < start + bytes;) {
    const auto piece = static_cast<std::uint32_t>(
        std::min(std::uint64_t{1} << std::countr_zero(offset | page_bytes), std::bit_floor(start + bytes - offset)));
    offsets[0] = offset % page_bytes;
    allocation->cells(offset, memory_.frugal())
        .access({offsets, 1, piece, with_kind(works_.present().layout.base, kind)}, ordering, races);
    for (const Race& race : races) {
      report_race(race, ptx::Space::global, works_, faults_, {}, [&] {
        const Region& region = allocation->region();
        return std::pair(name_of(region), static_cast<std::int64_t>(allocation->address_of(offset) - region.address));
      });
    }
    races.clear();
    offset += piece;
  }
  return {*allocation, start};
}

void Transfer::write(Address to, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  const Range target = touch(to, bytes.size(), AccessKind::write);
  if (target.data() != nullptr) std::memmove(target.data(), bytes.data(), bytes.size());
  target.allocation.define(target.offset, bytes.size(), nullptr);
}

void Transfer::read(Address from, std::span<std::byte> bytes) {
  if (bytes.empty()) return;
  const Range source = touch(from, bytes.size(), AccessKind::read);
  if (source.data() != nullptr) std::memmove(bytes.data(), source.data(), bytes.size());
}

void Transfer::copy(Address to, Address from, std::int64_t bytes) {
  if (bytes == 0) return;
  const auto size = static_cast<std::uint64_t>(bytes);
  const Range source = touch(from, size, AccessKind::read);
  const Range target = touch(to, size, AccessKind::write);
  if (source.data() != nullptr && target.data() != nullptr) std::memmove(target.data(), source.data(), size);
  // Bytes that were never written stay so in their new place.
  for (std::uint64_t done = 0; done < size;) {
    const std::uint64_t count = std::min(size - done, page_bytes - (source.offset + done) % page_bytes);
    target.allocation.define(target.offset + done, count, source.allocation.defined(source.offset + done));
    done += count;
  }
}

void Transfer::fill(Address to, std::byte value, std::int64_t bytes) {
  if (bytes == 0) return;
  const Range target = touch(to, bytes, AccessKind::write);
  if (target.data() != nullptr) std::memset(target.data(), std::to_integer<int>(value), bytes);
  target.allocation.define(target.offset, bytes, nullptr);
}

}  // namespace warpscope::simulator
