#include "simulator/access/request.hpp"

#include <algorithm>

#include "core/integers.hpp"
#include "simulator/program/access_roles.hpp"

namespace warpscope::simulator {
namespace {

// Writes one part of each lane's value.
void put_part(LaneData& data, const Access& access, int part, const Row& row) {
  std::byte* const first = data.data() + std::size_t{access.part_bytes} * part;
  const std::size_t stride = access.bytes();
  if (stride == 4 && access.parts == 1) {
    std::memcpy(first, &row, sizeof row);
    return;
  }
  for_each_lane(all_lanes, access.part_bytes, [&](int lane, auto size) {
    std::memcpy(first + lane * stride, &row[lane], std::min<std::size_t>(size, 4));
  });
}

template <class Part>
Row parts_at(const std::byte* first, std::size_t stride) {
  return row_of([&](int lane) {
    Part value;
    std::memcpy(&value, first + lane * stride, sizeof value);
    return std::int64_t{value};
  });
}

// One part of each lane's value, extended to 32 bits.
Row get_part(const LaneData& data, const Access& access, int part) {
  const std::byte* const first = data.data() + std::size_t{access.part_bytes} * part;
  const std::size_t stride = access.bytes();
  if (access.part_bytes == 4)
    return access.parts == 1 ? parts_at<std::uint32_t>(first, 4) : parts_at<std::uint32_t>(first, stride);
  if (access.part_bytes == 2)
    return access.is_signed ? parts_at<std::int16_t>(first, stride) : parts_at<std::uint16_t>(first, stride);
  return access.is_signed ? parts_at<std::int8_t>(first, stride) : parts_at<std::uint8_t>(first, stride);
}

std::uint64_t operand_of(const Issue& issue, int first_input, int lane) {
  if (first_input >= issue.operation.input_count) return 0;
  const std::uint64_t high = issue.operation.access.parts == 2 ? issue.input(first_input + 1)[lane] : 0;
  return high << 32 | issue.input(first_input)[lane];
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): the buffers are large, and only the lanes that take part are ever looked at
Request::Request(const Issue& from) : issue(from) {
  const Row& base_low = issue.input(0);
  const Row& base_high = issue.input(1);
  const auto offset_low = static_cast<std::uint32_t>(access.offset);
  const auto offset_high = static_cast<std::uint32_t>(access.offset >> 32);
  low = row_of([&](int lane) { return base_low[lane] + offset_low; });
  high = row_of([&](int lane) { return base_high[lane] + offset_high + (low[lane] < offset_low ? 1 : 0); });
}

std::uint64_t Request::first_word(int lane) const {
  std::uint64_t word = 0;
  std::memcpy(&word, values.data() + std::size_t{bytes} * lane, std::min<std::size_t>(bytes, sizeof word));
  return word;
}

bool Request::has_defined_bits(int lane) const {
  const std::span own(defined.data() + std::size_t{bytes} * lane, bytes);
  return std::ranges::any_of(own, [](std::byte bits) { return bits != std::byte{0}; });
}

Record Request::record() const {
  const Block& block = issue.turn.block;
  return issue.turn.grid.works.present().layout.record(block.time, issue.line(), block.number, issue.thread(0),
                                                       access.kind);
}

void Request::take_from_registers() {
  const UndefinedBits& undefined = issue.frame.undefined;
  for (int part = 0; part < access.parts; ++part) put_part(values, access, part, issue.input(2 + part));
  if (!undefined.any()) return;
  const auto part_mask = static_cast<std::uint32_t>(low_bits(8 * std::int64_t{access.part_bytes}));
  for (int part = 0; part < access.parts; ++part) {
    const RowIndex row = issue.operation.inputs[2 + part];
    Row defined_bits = broadcast(part_mask);
    for (const int lane : Lanes{undefined.lanes(row) & issue.lanes}) {
      if ((undefined.bits(row, lane) & part_mask) == 0) continue;
      defined_bits[lane] = ~undefined.bits(row, lane);
      origins[lane] = undefined.origin(row, lane);
      undefined_lanes |= lane_bit(lane);
    }
    put_part(defined, access, part, defined_bits);
  }
}

void Request::give_to_registers() const {
  for (int part = 0; part < issue.operation.output_count; ++part) issue.write(part, get_part(values, access, part));
  if (undefined_lanes == 0) return;
  LaneData undefined_bits;
  std::ranges::transform(defined, undefined_bits.begin(), [](std::byte bits) { return ~bits; });
  for (int part = 0; part < issue.operation.output_count; ++part) {
    issue.frame.undefined.set(issue.operation.outputs[part], undefined_lanes, get_part(undefined_bits, access, part),
                              origins);
  }
}

void Request::note_undefined(const Footprint& footprint, const std::byte* defined_bits, const Scratchpad* earlier,
                             const ArrayName& array) {
  footprint.gather(defined.data(), defined_bits);
  // Thrust and CUB read past the items in their own storage, where what they find does not matter.
  const bool is_librarys_own = earlier != nullptr && loads() && issue.operation.in_library;
  const OriginId this_load = issue.turn.block.origins.id_of({issue.line(), array});
  for (const int lane : Lanes{footprint.lanes}) {
    const std::span own(defined.data() + std::size_t{bytes} * lane, bytes);
    const auto gap = std::ranges::find_if(own, [](std::byte bits) { return bits != std::byte{0xff}; });
    if (gap == own.end()) continue;
    const std::uint32_t offset = footprint.offsets[lane];
    origins[lane] = earlier == nullptr ? 0 : earlier->origin(offset + (gap - own.begin()));
    if (origins[lane] == 0 && is_librarys_own) continue;
    undefined_lanes |= lane_bit(lane);
    if (origins[lane] != 0) continue;
    const bool follows_member = access.may_be_padding && offset % widest_member != 0 &&
                                defined_bits[offset - offset % widest_member] != std::byte{0};
    // A library's copying is like cudaMemcpy's, whatever it copies.
    const bool may_copy = has_defined_bits(lane) || follows_member || issue.operation.in_library;
    origins[lane] = this_load | (loads() && may_copy ? partly_written : 0);
  }
}

void Request::combine(const Footprint& footprint, std::byte* memory, Combine operation) {
  const Launch& launch = issue.turn.grid.launch;
  bool changed = false;
  for_each_lane(footprint.lanes, bytes, [&](int lane, auto size) {
    constexpr std::size_t count = std::min<std::size_t>(size, sizeof(std::uint64_t));
    std::uint64_t old = 0;
    std::memcpy(&old, memory + footprint.offsets[lane], count);
    const std::uint64_t stride = address(lane) == launch.queue_head ? launch.queue_stride : 1;
    const std::uint64_t result =
        operation(old, stride * operand_of(issue, 2, lane), operand_of(issue, 2 + access.parts, lane));
    changed = changed || std::memcmp(&old, &result, count) != 0;
    std::memcpy(memory + footprint.offsets[lane], &result, count);
    std::memcpy(values.data() + lane * count, &old, count);
  });
  if (changed) issue.turn.block.changed_a_flag = true;
}

void Request::load_zeros(LaneMask lanes) {
  for (const int lane : Lanes{lanes}) std::memset(values.data() + std::size_t{bytes} * lane, 0, bytes);
}

void Request::record_step(ptx::Space space, LaneMask lanes, int cost, const Row* offsets) const {
  const Step::Kind changes = stores() ? Step::Kind::store : Step::Kind::atomic;
  Step* const step = issue.record(loads() ? Step::Kind::load : changes, space, lanes);
  if (step == nullptr) return;
  step->bytes = static_cast<int>(bytes);
  step->cost = cost;
  for (const int lane : Lanes{lanes}) {
    step->addresses[lane] = offsets != nullptr ? (*offsets)[lane] : address(lane);
    step->values[lane] = first_word(lane);
  }
  const auto is_draw = [head = issue.turn.grid.launch.queue_head](const Step& each) {
    return each.kind == Step::Kind::atomic && each.space == ptx::Space::global && each.lanes != 0 &&
           each.addresses[first_lane(each.lanes)] == head;
  };
  Recording& recording = *issue.turn.block.recording;
  if (is_draw(*step) && std::ranges::count_if(recording.steps, is_draw) > 1) recording.cut = true;
}

void store_undefined(const Request& request, Scratchpad& memory, const Footprint& footprint) {
  const Footprint undefined{footprint.offsets, footprint.lanes & request.undefined_lanes, footprint.bytes};
  undefined.scatter(memory.defined.data(), request.defined.data());
  for (const int lane : Lanes{undefined.lanes}) {
    for (std::uint32_t word = 0; word < footprint.bytes; word += 4)
      memory.set_origin(footprint.offsets[lane] + word, request.origins[lane]);
  }
}

}  // namespace warpscope::simulator
