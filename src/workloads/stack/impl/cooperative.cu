// A block stages a tile of whole columns in shared memory, and its threads sort them together.
//
// Global memory is read once and written once, along whichever axis is contiguous. A short column gets one thread. When
// the columns are long, fewer of them fit in a tile, so several threads (along y) share the comparators of each layer
// of the network.

#include <fmt/format.h>

#include <bit>

#include "engine/model/knobs.hpp"
#include "gpu/check.hpp"
#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace {

// Calls visit(column's number in the tile, column's start in the array, z) for each value of the tile. The order is
// chosen so that the threads of a warp touch adjacent addresses in global memory.
template <class Visit>
__device__ void for_each_value(const Batch& batch, Index first, int columns, Visit visit) {
  const unsigned depth = batch.layout.depth;
  if (batch.layout.stride == 1) {
    for (unsigned i = threadIdx.y * blockDim.x + threadIdx.x; i < columns * depth; i += blockDim.x * blockDim.y) {
      visit(i / depth, batch.start(first + i / depth), i % depth);
    }
  } else if (threadIdx.x < columns) {
    const Index start = batch.start(first + threadIdx.x);
#pragma unroll 4
    for (unsigned z = threadIdx.y; z < depth; z += blockDim.y) visit(threadIdx.x, start, z);
  }
}

template <class Key>
__global__ void sort_tiles(Batch batch) {
  extern __shared__ Key64 memory[];
  Key* const tile = reinterpret_cast<Key*>(memory);
  const int pitch = blockDim.x | 1;  // odd, so that a walk along z goes through all the banks
  const Index first = Index{blockIdx.x} * blockDim.x;
  const int columns = min(Index{blockDim.x}, batch.count - first);
  const bool has_column = threadIdx.x < columns;
  const StoredColumn<Key> keys{tile + threadIdx.x, pitch, batch.layout.depth, batch.type};

  for_each_value(batch, first, columns,
                 [&](int column, Index start, int z) { tile[z * pitch + column] = batch.load<Key>(start, z); });
  __syncthreads();
  if (batch.operation.needs_order()) {
    for_each_layer(keys.depth, [&](Layer layer) {
      const int comparators = has_column ? layer.comparators(keys.depth) : 0;
      for (int i = threadIdx.y; i < comparators; i += blockDim.y) {
        put_in_order(keys[layer.low(i)], keys[layer.low(i) + layer.distance]);
      }
      __syncthreads();
    });
  }
  if (batch.operation.sorts()) {
    for_each_value(batch, first, columns,
                   [&](int column, Index start, int z) { batch.store(start, z, tile[z * pitch + column]); });
  } else if (has_column && threadIdx.y == 0) {
    batch.finish(first + threadIdx.x, keys);
  }
}

class CooperativeRun final : public StackRun {
 public:
  CooperativeRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::device) {}

 private:
  void compute(const Batch& batch) override {
    const dim3 block(columns(), threads() / columns());
    with_key(batch.type, [&](auto key) {
      sort_tiles<decltype(key)>
          <<<divide_up(batch.count, block.x), block, (block.x | 1) * column_bytes(), stream()>>>(batch);
    });
    gpu::check_launch("launching sort_tiles");
  }

  Decomposition decompose(Size items) const override {
    return in_tiles(items, {.columns = columns(), .warp_columns = std::min(columns(), 32), .staged = true},
                    fmt::format("{}×{} threads", columns(), threads() / columns()));
  }

  int column_bytes() const { return problem().layout.depth * key_bytes(problem().type()); }

  int columns() const {
    constexpr int tile_bytes = 48 << 10;  // what any GPU gives a block without being asked for more
    return std::min<int>(threads(), std::bit_floor<unsigned>(std::max(tile_bytes / column_bytes() - 1, 1)));
  }
};

}  // namespace

Implementation cooperative_implementation() {
  return {.name = "cooperative",
          .technique = "A tile of columns in shared memory, sorted by the whole block",
          .builds_on = "shared",
          .idea = "threads that share a tile of columns",
          .where = Where::device,
          .speed_rank = 8,
          .knobs = {block_knob(256, {"64", "128", "256", "512"}, "threads"), input_knob()},
          .sources = {"src/workloads/stack/impl/cooperative.cu", "src/workloads/stack/model/network.hpp",
                      "src/workloads/stack/model/statistic.hpp"},
          .refusal = refuse_deep_columns,
          .memory_bytes = device_bytes,
          .start = start<CooperativeRun>};
}

}  // namespace warpscope::stack
