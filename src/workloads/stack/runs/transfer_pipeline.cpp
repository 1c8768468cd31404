#include "workloads/stack/runs/transfer_pipeline.hpp"

#include <algorithm>
#include <cstring>

#include "core/host.hpp"
#include "core/integers.hpp"

namespace warpscope::stack {
namespace {

// Calls copy(offset in the array, offset in the packed buffer, length), all in bytes, on several threads, because one
// thread cannot copy as fast as the bus.
template <class Copy>
void copy_in_parallel(const PixelRange& range, Index value_bytes, const Copy& copy) {
  const Index row_bytes = range.count * range.whole.depth / range.rows * value_bytes;
  parallel_ranges(range.rows * row_bytes, 1 << 20, [&](Index begin, Index end) {
    while (begin < end) {
      const Index row_start = range.whole.start(range.first) + begin / row_bytes * range.whole.stride;
      const Index length = std::min(end - begin, row_bytes - begin % row_bytes);
      copy(row_start * value_bytes + begin % row_bytes, begin, length);
      begin += length;
    }
  });
}

}  // namespace

PixelRange PixelRange::at(ColumnLayout whole, Index first, Index most) {
  const Index into_slab = first % whole.stride;
  if (into_slab == 0 && most >= whole.stride) return {first, most - most % whole.stride, 1, whole};
  return {first, std::min(most, whole.stride - into_slab), whole.depth, whole};
}

void PixelRange::pack(const void* array, int value_bytes, void* buffer) const {
  copy_in_parallel(*this, value_bytes, [=](Index in_array, Index in_buffer, Index length) {
    std::memcpy(static_cast<char*>(buffer) + in_buffer, static_cast<const char*>(array) + in_array, length);
  });
}

void PixelRange::unpack(const void* buffer, int value_bytes, void* array) const {
  copy_in_parallel(*this, value_bytes, [=](Index in_array, Index in_buffer, Index length) {
    std::memcpy(static_cast<char*>(array) + in_array, static_cast<const char*>(buffer) + in_buffer, length);
  });
}

TransferPipeline::TransferPipeline(ElementType type, int depth, Index pixels) {
  // A buffer holds a pixel's column or its result, which may be a double.
  const Index pixel_bytes = std::max<Index>(Index{depth} * type.bytes, sizeof(double));
  // Even a small stack is cut into enough bands for the copies and the kernels to overlap. A band is a multiple of 16
  // pixels, so that vector loads of neighbouring columns stay whole.
  band_pixels_ = round_up(std::min(band_bytes / pixel_bytes, divide_up(pixels, 2 * slot_count)), 16);
  const Index bytes = band_pixels_ * pixel_bytes;
  for (Slot& slot : slots_) {
    slot.pinned = gpu::PinnedBuffer(bytes);
    slot.input = gpu::Buffer(bytes);
    slot.result = gpu::Buffer(bytes);
  }
}

void TransferPipeline::collect_result(Slot& slot, const Batch& whole) {
  if (!slot.pending) return;
  slot.progress.synchronize();
  slot.pending->unpack(slot.pinned.data(), whole.operation.result_type(whole.type).bytes, whole.result);
  slot.pending.reset();
}

void TransferPipeline::process(const Batch& whole, const gpu::Stream& stream,
                               const std::function<void(const Batch&)>& compute) {
  const Index end = whole.first + whole.count;
  const int result_value_bytes = whole.operation.result_type(whole.type).bytes;
  for (Slot& slot : slots_) slot.pending.reset();  // an exception in the last call may have left results pending

  for (Index first = whole.first, turn = 0; first < end; ++turn) {
    Slot& slot = slots_.at(turn % slot_count);
    collect_result(slot, whole);
    const PixelRange range = PixelRange::at(whole.layout, first, std::min(band_pixels_, end - first));
    const PixelRange result = whole.operation.sorts() ? range : PixelRange{first, range.count, 1, {}};

    range.pack(whole.input, whole.type.bytes, slot.pinned.data());
    gpu::copy(slot.input.data(), slot.pinned.data(), range.count * whole.layout.depth * whole.type.bytes,
              upload_stream_);
    slot.progress.record(upload_stream_);
    stream.wait(slot.progress);
    compute({slot.input.data(), slot.result.data(), whole.type, range.packed(), whole.operation, 0, range.count});
    slot.progress.record(stream);
    download_stream_.wait(slot.progress);
    gpu::copy(slot.pinned.data(), slot.result.data(), result.count * result.whole.depth * result_value_bytes,
              download_stream_);
    slot.progress.record(download_stream_);
    slot.pending = result;
    first += range.count;
  }
  for (Slot& slot : slots_) collect_result(slot, whole);
}

}  // namespace warpscope::stack
