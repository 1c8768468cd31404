#include "workloads/stack/runs/conveyor.hpp"

#include <algorithm>
#include <cstring>

#include "core/host.hpp"
#include "core/integers.hpp"

namespace warpscope::stack {
namespace {

// Calls copy(offset in the array, offset in the parcel, length), in bytes. One thread could not keep up with the bus.
template <class Copy>
void copy_in_parallel(const Parcel& parcel, Index value_bytes, const Copy& copy) {
  const Index row_bytes = parcel.count * parcel.whole.depth / parcel.rows * value_bytes;
  parallel_ranges(parcel.rows * row_bytes, 1 << 20, [&](Index begin, Index end) {
    while (begin < end) {
      const Index row_start = parcel.whole.start(parcel.first) + begin / row_bytes * parcel.whole.stride;
      const Index length = std::min(end - begin, row_bytes - begin % row_bytes);
      copy(row_start * value_bytes + begin % row_bytes, begin, length);
      begin += length;
    }
  });
}

}  // namespace

Parcel Parcel::at(ColumnLayout whole, Index first, Index most) {
  const Index into_slab = first % whole.stride;
  if (into_slab == 0 && most >= whole.stride) return {first, most - most % whole.stride, 1, whole};
  return {first, std::min(most, whole.stride - into_slab), whole.depth, whole};
}

void Parcel::pack(const void* array, int value_bytes, void* parcel) const {
  copy_in_parallel(*this, value_bytes, [=](Index in_array, Index in_parcel, Index length) {
    std::memcpy(static_cast<char*>(parcel) + in_parcel, static_cast<const char*>(array) + in_array, length);
  });
}

void Parcel::unpack(const void* parcel, int value_bytes, void* array) const {
  copy_in_parallel(*this, value_bytes, [=](Index in_array, Index in_parcel, Index length) {
    std::memcpy(static_cast<char*>(array) + in_array, static_cast<const char*>(parcel) + in_parcel, length);
  });
}

Conveyor::Conveyor(ElementType type, int depth, Index pixels) {
  const Index pixel_bytes = std::max<Index>(Index{depth} * type.bytes, sizeof(double));  // of any operation's result
  // Even a small stack makes enough bands to overlap. Each is whole vectors of columns.
  band_pixels_ = round_up(std::min(band_bytes / pixel_bytes, divide_up(pixels, 2 * slot_count)), 16);
  const Index bytes = band_pixels_ * pixel_bytes;
  for (Slot& slot : slots_) {
    slot.pinned = gpu::PinnedBuffer(bytes);
    slot.input = gpu::Buffer(bytes);
    slot.result = gpu::Buffer(bytes);
  }
}

void Conveyor::deliver(Slot& slot, const Batch& whole) {
  if (!slot.due) return;
  slot.progress.synchronize();
  slot.due->unpack(slot.pinned.data(), whole.operation.result_type(whole.type).bytes, whole.result);
  slot.due.reset();
}

void Conveyor::carry(const Batch& whole, const gpu::Stream& stream, const std::function<void(const Batch&)>& compute) {
  const Index end = whole.first + whole.count;
  const int result_value_bytes = whole.operation.result_type(whole.type).bytes;
  for (Slot& slot : slots_) slot.due.reset();  // an error may have left some

  for (Index first = whole.first, turn = 0; first < end; ++turn) {
    Slot& slot = slots_.at(turn % slot_count);
    deliver(slot, whole);
    const Parcel parcel = Parcel::at(whole.layout, first, std::min(band_pixels_, end - first));
    const Parcel result = whole.operation.sorts() ? parcel : Parcel{first, parcel.count, 1, {}};

    parcel.pack(whole.input, whole.type.bytes, slot.pinned.data());
    gpu::copy(slot.input.data(), slot.pinned.data(), parcel.count * whole.layout.depth * whole.type.bytes, up_);
    slot.progress.record(up_);
    stream.wait(slot.progress);
    compute({slot.input.data(), slot.result.data(), whole.type, parcel.packed(), whole.operation, 0, parcel.count});
    slot.progress.record(stream);
    down_.wait(slot.progress);
    gpu::copy(slot.pinned.data(), slot.result.data(), result.count * result.whole.depth * result_value_bytes, down_);
    slot.progress.record(down_);
    slot.due = result;
    first += parcel.count;
  }
  for (Slot& slot : slots_) deliver(slot, whole);
}

}  // namespace warpscope::stack
