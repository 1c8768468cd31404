#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "gpu/buffer.hpp"
#include "workloads/stack/model/batch.hpp"

namespace warpscope::stack {

// Pixels that follow each other, and the rows of equal length in which their columns lie in the whole array.
struct Parcel {
  Index first = 0;
  Index count = 0;
  Index rows = 1;
  ColumnLayout whole;

  // The most pixels from `first` on, up to `most`, that make such rows.
  static Parcel at(ColumnLayout whole, Index first, Index most);

  // With its rows put end to end.
  [[nodiscard]] ColumnLayout packed() const { return {rows == 1 ? whole.stride : count, whole.depth}; }
  void pack(const void* array, int value_bytes, void* parcel) const;
  void unpack(const void* parcel, int value_bytes, void* array) const;
};

// Takes a stack that stays on the host through the GPU in bands. While one band is computed, the next goes up and the
// last comes down, each on a stream of its own.
class Conveyor {
 public:
  Conveyor(ElementType type, int depth, Index pixels);

  static constexpr Index band_bytes = 16 << 20;
  static constexpr Index slot_count = 3;

  [[nodiscard]] Index band_pixels() const { return band_pixels_; }

  // `whole` is on the host, and is complete on return. `compute` enqueues a band's kernels in `stream`.
  void carry(const Batch& whole, const gpu::Stream& stream, const std::function<void(const Batch&)>& compute);

 private:
  struct Slot {
    gpu::PinnedBuffer pinned;  // holds the band's input, and later its result
    gpu::Buffer input;
    gpu::Buffer result;
    gpu::Event progress;
    std::optional<Parcel> due;  // where the result goes
  };

  static void deliver(Slot& slot, const Batch& whole);

  Index band_pixels_;
  std::array<Slot, slot_count> slots_;
  gpu::Stream up_;
  gpu::Stream down_;
};

}  // namespace warpscope::stack
