#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "gpu/buffer.hpp"
#include "workloads/stack/model/batch.hpp"

namespace warpscope::stack {

// The consecutive pixels of one band. In the whole array their columns occupy `rows` contiguous rows of equal length:
// either one row that has all their values, or one row for each z.
struct PixelRange {
  Index first = 0;
  Index count = 0;
  Index rows = 1;
  ColumnLayout whole;

  // Returns the longest such range that starts at pixel `first` and has at most `most` pixels.
  static PixelRange at(ColumnLayout whole, Index first, Index most);

  // The layout once the rows are put end to end. pack() copies them so into a buffer, and unpack() copies them back.
  [[nodiscard]] ColumnLayout packed() const { return {rows == 1 ? whole.stride : count, whole.depth}; }
  void pack(const void* array, int value_bytes, void* buffer) const;
  void unpack(const void* buffer, int value_bytes, void* array) const;
};

// Streams a stack that stays on the host through the GPU, in bands of pixels. While one band is computed, the next is
// uploaded and the previous one's result is downloaded, each in a separate CUDA stream.
class TransferPipeline {
 public:
  TransferPipeline(ElementType type, int depth, Index pixels);

  static constexpr Index band_bytes = 16 << 20;
  static constexpr Index slot_count = 3;

  [[nodiscard]] Index band_pixels() const { return band_pixels_; }

  // Computes a batch whose arrays are on the host, and returns when its result is complete. `compute` must enqueue one
  // band's kernels in `stream`.
  void process(const Batch& whole, const gpu::Stream& stream, const std::function<void(const Batch&)>& compute);

 private:
  // The buffers of one band that is in flight.
  struct Slot {
    gpu::PinnedBuffer pinned;  // holds the band's input, and later its result
    gpu::Buffer input;
    gpu::Buffer result;
    gpu::Event progress;
    std::optional<PixelRange> pending;  // where the result goes in the host's array, until it is copied there
  };

  static void collect_result(Slot& slot, const Batch& whole);

  Index band_pixels_;
  std::array<Slot, slot_count> slots_;
  gpu::Stream upload_stream_;
  gpu::Stream download_stream_;
};

}  // namespace warpscope::stack
