#pragma once

// How columns lie in memory, and the batch of columns that one launch works on. A column is all the values of one pixel
// along z, and a place is an index into a column.

#include "workloads/stack/model/network.hpp"
#include "workloads/stack/model/statistic.hpp"

namespace warpscope::stack {

// Where the columns lie in an array in C order, whose shape is (the axes before z) × depth × (the axes after z). A
// pixel's number is its index in C order over all the axes but z.
struct ColumnLayout {
  Index stride = 1;  // from one z to the next: a whole frame if frames are contiguous, and 1 if z is
  int depth = 1;

  // Where a pixel's column begins.
  [[nodiscard]] HOST_DEVICE constexpr Index start(Index pixel) const {
    if (stride == 1) return pixel * depth;
    return pixel < stride ? pixel : pixel + pixel / stride * stride * (depth - 1);
  }
};

// A column of keys in memory, `stride` elements apart. `Stored` may be wider than `Key`, with a tag in the upper bits.
template <class Key, class Stored = Key>
struct StoredColumn {
  Stored* keys;
  Index stride;
  int depth;
  ElementType type;

  HOST_DEVICE Stored& operator[](int place) const { return keys[place * stride]; }
  [[nodiscard]] HOST_DEVICE Key key(int place) const { return static_cast<Key>(keys[place * stride]); }

  template <class Term>
  [[nodiscard]] HOST_DEVICE auto sum(int begin, int end, Term term) const {
    decltype(term(Key{})) total = 0;
    for (int place = begin; place < end; ++place) total += term(key(place));
    return total;
  }
};

// The columns of `count` consecutive pixels, with the arrays and the operation. It is the argument of the kernels.
struct Batch {
  const void* input = nullptr;
  void* result = nullptr;  // laid out as the input for a sort, or else one value for each pixel
  ElementType type;
  ColumnLayout layout;
  Operation operation;
  Index first = 0;  // the number of the first pixel
  Index count = 0;

  // Where a column begins in the array. `column` is 0 for the batch's first pixel.
  [[nodiscard]] HOST_DEVICE Index start(Index column) const { return layout.start(first + column); }

  template <class Key>
  [[nodiscard]] HOST_DEVICE Key load(Index start, int z) const {
    return load_key<Key>(input, type, start + z * layout.stride);
  }

  template <class Key>
  HOST_DEVICE void store(Index start, int z, Key key) const {
    store_bits(result, type, start + z * layout.stride, to_bits(type, key));
  }

  // Writes what the operation makes of a sorted column.
  template <class Column>
  HOST_DEVICE void finish(Index column, const Column& sorted) const {
    if (operation.sorts()) {
      const Index place = start(column);
      for (int z = 0; z < layout.depth; ++z) store(place, z, sorted.key(z));
    } else {
      store_bits(result, operation.result_type(type), first + column, combine(sorted, operation));
    }
  }
};

}  // namespace warpscope::stack
