#pragma once

#include "workloads/stack/model/batch.hpp"

namespace warpscope::stack {

// The general form of `global` and `shared`, for any type, operation and depth. A thread copies each of its columns
// into `keys`, and sorts it there by a network, in which all the lanes of a warp compare the same places at the same
// time.
template <class Key>
__device__ void sort_own_columns(const Batch& batch, const StoredColumn<Key>& keys) {
  for (Index column = blockIdx.x * blockDim.x + threadIdx.x; column < batch.count; column += gridDim.x * blockDim.x) {
    const Index start = batch.start(column);
    for (int z = 0; z < keys.depth; ++z) keys[z] = batch.load<Key>(start, z);
    if (batch.operation.needs_order()) {
      for_each_layer(keys.depth, [&](Layer layer) {
        for (int i = 0; i < layer.comparators(keys.depth); ++i) {
          put_in_order(keys[layer.low(i)], keys[layer.low(i) + layer.distance]);
        }
      });
    }
    batch.finish(column, keys);
  }
}

}  // namespace warpscope::stack
