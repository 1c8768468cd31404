// Runs kernels/thrust.cu, or its general forms. This one source is both `thrust` and `thrust-cpu`, which differ only in
// the execution policy.
//
// In the general forms, short columns take one for_each over the pixels, with a local array whose size is known at
// compile time. Long columns take a segmented sort: each key is tagged with its column's number in the bits above it,
// so that one sort of all the keys leaves each column together and in order.

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/system/tbb/execution_policy.h>

#include "engine/data/cached_allocator.hpp"
#include "engine/model/thrust_twins.hpp"
#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/impl/per_pixel.cuh"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace teaching::with_thrust {
#include "workloads/stack/kernels/thrust.cu"
}
namespace {

constexpr int short_column = 8;
constexpr int longest_local_column = 32;

template <class Key, int capacity>
struct SortLocally {
  Batch batch;

  __host__ __device__ void operator()(Index column) const {
    const Index start = batch.start(column);
    Key keys[capacity];
    for (int z = 0; z < capacity; ++z) keys[z] = z < batch.layout.depth ? batch.load<Key>(start, z) : padding<Key>;
    if (batch.operation.needs_order()) sort_registers(keys);
    batch.finish(column, StoredColumn<Key>{keys, 1, batch.layout.depth, batch.type});
  }
};

// A tagged 64-bit key, which has no spare bits for the column's number. Thrust sorts these structs with a merge sort,
// whereas tagged 32-bit keys are plain integers and get a radix sort.
struct WideTagged {
  Key64 column;
  Key64 key;

  __host__ __device__ explicit operator Key64() const { return key; }
  __host__ __device__ bool operator<(const WideTagged& other) const {
    return column != other.column ? column < other.column : key < other.key;
  }
};

__host__ __device__ Key64 tag(Key64 column, Key32 key) { return column << 32 | key; }
__host__ __device__ WideTagged tag(Key64 column, Key64 key) { return {column, key}; }

template <class Key>
using Tagged = std::conditional_t<sizeof(Key) == 4, Key64, WideTagged>;

template <class Key>
struct TagKey {
  Batch batch;
  Tagged<Key>* tagged;

  __host__ __device__ void operator()(unsigned index) const {
    const unsigned depth = batch.layout.depth;
    tagged[index] = tag(index / depth, batch.load<Key>(batch.start(index / depth), index % depth));
  }
};

template <class Key>
struct FinishSegment {
  Batch batch;
  Tagged<Key>* tagged;

  __host__ __device__ void operator()(Index column) const {
    const int depth = batch.layout.depth;
    batch.finish(column, StoredColumn<Key, Tagged<Key>>{tagged + column * depth, 1, depth, batch.type});
  }
};

template <class Key, class Policy>
void sort_segments(const Policy& policy, const Batch& batch, Tagged<Key>* tagged) {
  const Index values = batch.count * batch.layout.depth;
  thrust::for_each_n(policy, thrust::counting_iterator<unsigned>(0), values, TagKey<Key>{batch, tagged});
  if (batch.operation.needs_order()) thrust::sort(policy, tagged, tagged + values);
  thrust::for_each_n(policy, thrust::counting_iterator<Index>(0), batch.count, FinishSegment<Key>{batch, tagged});
}

template <Where place>
class ThrustRun final : public StackRun {
 public:
  ThrustRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, place) {}

  std::string general_form() const override { return form_for_problem(); }

 private:
  void compute(const Batch& batch) override {
    with_key(batch.type, [&](auto key) {
      if constexpr (place == Where::device) {
        const gpu::LaunchWatch watch(launched_);
        launched_columns_ = batch.count;
        // The plain `par` would allocate scratch memory and make the host wait in every call.
        sort_columns<decltype(key)>(thrust::cuda::par_nosync(sort_memory_).on(stream()), batch);
      } else {
        sort_columns<decltype(key)>(thrust::tbb::par, batch);
      }
    });
  }

  template <class Key, class Policy>
  void sort_columns(const Policy& policy, Batch batch) {
    const thrust::counting_iterator<Index> columns(0);
    if (general_form().empty()) {
      call_teaching_kernel(teaching::with_thrust::sort_frames<Policy>, batch, nullptr, 0, 0, policy);
    } else if (batch.layout.depth <= short_column) {
      thrust::for_each_n(policy, columns, batch.count, SortLocally<Key, short_column>{batch});
    } else if (!segmented()) {
      thrust::for_each_n(policy, columns, batch.count, SortLocally<Key, longest_local_column>{batch});
    } else {
      const Index most_keys = (place == Where::device ? most_work_bytes / 2 : 16 << 20) / sizeof(Tagged<Key>);
      for (const Index end = batch.first + batch.count; batch.first < end; batch.first += batch.count) {
        batch.count = std::min(end - batch.first, most_keys / batch.layout.depth);
        sort_segments<Key>(policy, batch, tagged_.reserve<Tagged<Key>>(place, batch.count * batch.layout.depth));
      }
    }
  }

  bool segmented() const { return problem().layout.depth > longest_local_column; }

  Decomposition decompose(Size items) const override {
    if (segmented()) return undivided(items, "one sort takes many columns, and Thrust shares out their values");
    if (place == Where::host) return undivided(items, "TBB halves the range of pixels while threads are free");
    return as_launched(items, launched_, launched_columns_);
  }

  Scratch tagged_;
  CachedAllocator sort_memory_;
  gpu::LaunchShape launched_;
  Index launched_columns_ = 0;
};

}  // namespace

Implementation thrust_implementation() {
  return {.name = "thrust",
          .technique = "thrust::for_each with a local array, or a segmented sort for long columns",
          .builds_on = "global",
          .idea = "Thrust, with each column in a local array",
          .where = Where::device,
          .speed_rank = 6,
          .knobs = {input_knob()},
          .sources = {"src/workloads/stack/kernels/thrust.cu", "src/workloads/stack/impl/thrust.cu",
                      "src/workloads/stack/model/batch.hpp"},
          .memory_bytes = device_bytes,
          .start = start<ThrustRun<Where::device>>};
}

Implementation thrust_cpu_implementation() {
  return on_host_through_tbb(thrust_implementation(),
                             {.speed_rank = 2, .memory_bytes = host_bytes, .start = start<ThrustRun<Where::host>>});
}

Implementation per_pixel_implementation() { return PerPixelRun::implementation(); }

}  // namespace warpscope::stack
