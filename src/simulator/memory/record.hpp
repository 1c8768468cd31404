#pragma once

#include <cstdint>

// The race check remembers accesses as records of eight bytes. Each launch, copy and fill takes the next range of the
// 64-bit numbers for its own, so a record also tells which work made it, and old records never need clearing.
namespace warpscope::simulator {

using Record = std::uint64_t;  // 0 for none

// A block's logical clock. It ticks at each barrier, fence and synchronisation of a warp.
using Time = std::uint32_t;

// A write conflicts with every access, and an atomic with a read. A poll is a read that expects others to be writing,
// such as that of a flag. Volatile stores count as atomics.
enum class AccessKind : std::uint8_t { read, poll, atomic, write };

constexpr int kind_bits = 2;
constexpr Record kind_mask = (1 << kind_bits) - 1;

constexpr AccessKind kind_of(Record record) { return static_cast<AccessKind>(record & kind_mask); }
constexpr Record with_kind(Record record, AccessKind kind) { return (record & ~kind_mask) | static_cast<Record>(kind); }
// Turns the record of a warp's first lane into that of another.
constexpr Record for_lane(Record record, int lane) { return record + (static_cast<Record>(lane) << kind_bits); }

// The fields of one work's records, from the lowest bit up: the kind, the thread, the block, the line and the time.
struct RecordLayout {
  Record base = 0;
  int block_shift = kind_bits;
  int line_shift = kind_bits;
  int time_shift = kind_bits;

  // `block` counts the blocks that are simulated.
  [[nodiscard]] Record record(Time time, int line, std::int64_t block, int thread, AccessKind kind) const {
    return first_at(time) + (static_cast<Record>(line) << line_shift) + (static_cast<Record>(block) << block_shift) +
           for_lane(static_cast<Record>(kind), thread);
  }
  [[nodiscard]] Record first_at(Time time) const { return base + (Record{time} << time_shift); }

  [[nodiscard]] int thread(Record record) const { return static_cast<int>(field(record, kind_bits, block_shift)); }
  [[nodiscard]] std::int64_t block(Record record) const { return field(record, block_shift, line_shift); }
  [[nodiscard]] int line(Record record) const { return static_cast<int>(field(record, line_shift, time_shift)); }
  [[nodiscard]] Time time(Record record) const { return static_cast<Time>((record - base) >> time_shift); }

 private:
  [[nodiscard]] std::int64_t field(Record record, int first_bit, int end_bit) const {
    return static_cast<std::int64_t>(((record - base) & ((Record{1} << end_bit) - 1)) >> first_bit);
  }
};

}  // namespace warpscope::simulator
