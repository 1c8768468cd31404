// One thread for each column, which it sorts in place in global memory.
//
// The input must not change, so a thread first copies its column into a work array, where the columns of a warp are
// interleaved. In a sorting network all those threads compare the same places at the same time, so every access is
// coalesced. A thread reuses its work column for its next pixel, which keeps short columns in the cache.

#include "engine/model/knobs.hpp"
#include "gpu/check.hpp"
#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace {

template <class Key>
__global__ void sort_in_place(Batch batch, Key* work) {
  const int threads = gridDim.x * blockDim.x;
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const StoredColumn<Key> keys{work + thread, threads, batch.layout.depth, batch.type};

  for (Index column = thread; column < batch.count; column += threads) {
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

class GlobalRun final : public StackRun {
 public:
  GlobalRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::device) {}

 private:
  void compute(const Batch& batch) override {
    with_key(batch.type, [&](auto key) {
      sort_in_place<<<blocks(batch.count), threads(), 0, stream()>>>(batch, work_.data<decltype(key)>());
    });
    gpu::check_launch("launching sort_in_place");
  }

  Decomposition decompose(Size items) const override {
    return in_strides(items, blocks(problem().pixels()), threads());
  }

  int blocks(Index columns) const { return divide_up(std::min(columns, work_columns_), threads()); }

  static constexpr Index largest_block = 512;
  const Index column_bytes_ = problem().layout.depth * key_bytes(problem().type());
  // There is one work column for each thread, so there need be no more than the threads that the GPU runs at once.
  const Index work_columns_ = round_up(
      std::min({problem().pixels(), Index{2048} * context().device().multiprocessors, most_work_bytes / column_bytes_}),
      largest_block);
  const gpu::Buffer work_{work_columns_ * column_bytes_};
};

}  // namespace

Implementation global_implementation() {
  return {.name = "global",
          .technique = "One thread for each column, sorted in place in global memory",
          .where = Where::device,
          .speed_rank = 5,
          .knobs = {block_knob(256, {"64", "128", "256", "512"}, "threads"), input_knob()},
          .sources = {"src/workloads/stack/impl/global.cu", "src/workloads/stack/model/network.hpp",
                      "src/workloads/stack/model/statistic.hpp"},
          .refusal = refuse_deep_columns,
          .memory_bytes = device_bytes,
          .start = start<GlobalRun>};
}

}  // namespace warpscope::stack
