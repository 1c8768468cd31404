#pragma once

// Batcher's merge exchange: a sorting network for any number of keys. The places that it compares never depend on the
// data, so the threads of a warp, or the lanes of a vector, never diverge.

#include "core/host_device.hpp"

#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED
#endif

namespace warpscope::stack {

template <class Key>
HOST_DEVICE void put_in_order(Key& low, Key& high) {
  const Key a = low;
  const Key b = high;
  low = a < b ? a : b;
  high = a < b ? b : a;
}

// The exponent of the first power of two that is at least `count`.
HOST_DEVICE constexpr int levels_for(int count) {
  int levels = 0;
  while (1 << levels < count) ++levels;
  return levels;
}

// One layer of the network: comparators that share no place, and so may run at once. Each compares a place p for which
// (p & bit) == bit_value with the place p + distance.
struct Layer {
  int bit;
  int bit_value;
  int distance;

  HOST_DEVICE constexpr Layer(int level, int round, int levels)
      : bit(1 << level), bit_value(round == levels ? 0 : bit), distance(round == levels ? bit : (1 << round) - bit) {}

  // Returns the lower of a comparator's two places. Comparators are numbered from 0, in the order of their lower
  // places.
  [[nodiscard]] HOST_DEVICE constexpr int low(int comparator) const {
    return comparator + (comparator & -bit) + bit_value;
  }

  // How many comparators this layer has in a network for `count` keys.
  [[nodiscard]] HOST_DEVICE constexpr int comparators(int count) const {
    const int lows = count - distance;
    const int in_last_run = (lows & (2 * bit - 1)) - bit_value;
    const int clamped = in_last_run > bit ? bit : in_last_run;
    return (lows & -(2 * bit)) / 2 + (clamped > 0 ? clamped : 0);
  }
};

template <class Visit>
HOST_DEVICE constexpr void for_each_layer(int count, Visit visit) {
  const int levels = levels_for(count);
  for (int level = levels - 1; level >= 0; --level) {
    for (int round = levels; round > level; --round) visit(Layer(level, round, levels));
  }
}

// The same network, unrolled so that every index is a constant and the keys can stay in registers.
template <int count, class Key, int level = levels_for(count) - 1, int round = levels_for(count)>
HOST_DEVICE inline void sort_registers(Key (&keys)[count]) {
  if constexpr (level >= 0) {
    constexpr int levels = levels_for(count);
    constexpr Layer layer(level, round, levels);
    constexpr int comparators = layer.comparators(count);
    UNROLLED
    for (int i = 0; i < comparators; ++i) put_in_order(keys[layer.low(i)], keys[layer.low(i) + layer.distance]);
    if constexpr (round - 1 > level) {
      sort_registers<count, Key, level, round - 1>(keys);
    } else {
      sort_registers<count, Key, level - 1, levels>(keys);
    }
  }
}

}  // namespace warpscope::stack
