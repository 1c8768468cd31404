#pragma once

// The classic mistake: a loop over the pixels on the host, with one thrust::sort and two copies for each.
//
// Every pixel pays for a launch and two trips over the bus, to sort a handful of values in one block while the rest of
// the GPU idles. The loop over the pixels is the part that should be parallel.
//
// thrust.cu includes this file, so that the thrust::sort that both implementations use is compiled only once.

#include <fmt/format.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <vector>

#include "core/text.hpp"
#include "engine/data/cached_allocator.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {

class PerPixelRun final : public StackRun {
 public:
  PerPixelRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::device, Where::host) {}

  static Implementation implementation() {
    return {.name = "per-pixel",
            .technique = "The classic mistake: one thrust::sort and two copies for each pixel",
            .builds_on = "thrust",
            .idea = "the loop over the pixels on the host",
            .where = Where::device,
            .speed_rank = 0,
            .sources = {"src/workloads/stack/impl/per_pixel.cuh"},
            .refusal = refuse_many_pixels,
            .memory_bytes = [](const Problem& problem) { return 16.0 * as_stack(problem).layout.depth; },
            .start = start<PerPixelRun>};
  }

 private:
  void compute(const Batch& batch) override {
    with_key(batch.type, [&](auto key) {
      for (Index column = 0; column < batch.count; ++column) sort_one<decltype(key)>(batch, column);
    });
  }

  template <class Key>
  void sort_one(const Batch& batch, Index column) {
    const int depth = batch.layout.depth;
    for (int z = 0; z < depth; ++z) keys_[z] = batch.load<Key>(batch.start(column), z);

    Key64* const on_device = device_keys_.data<Key64>();
    gpu::copy(on_device, keys_.data(), device_keys_.bytes(), context().stream());
    thrust::sort(thrust::cuda::par_nosync(sort_memory_).on(stream()), on_device, on_device + depth);
    gpu::copy(keys_.data(), on_device, device_keys_.bytes(), context().stream());
    context().stream().synchronize();

    batch.finish(column, StoredColumn<Key, Key64>{keys_.data(), 1, depth, batch.type});
  }

  static std::string refuse_many_pixels(const Problem& problem) {
    constexpr Index most = 128 * 128;
    if (as_stack(problem).pixels() <= most) return {};
    return fmt::format("takes at most {} pixels, since each costs a launch and two copies", format_count(most));
  }

  Decomposition decompose(Size items) const override {
    return undivided(items, "one pixel after another, a launch each");
  }

  std::vector<Key64> keys_ = std::vector<Key64>(problem().layout.depth);
  const gpu::Buffer device_keys_{problem().layout.depth * Index{sizeof(Key64)}};
  CachedAllocator sort_memory_;
};

}  // namespace warpscope::stack
