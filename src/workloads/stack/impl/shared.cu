// Runs kernels/shared.cu, or its general form. Long columns leave room in shared memory for only a few threads.

#include <bit>

#include "engine/model/knobs.hpp"
#include "gpu/check.hpp"
#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/impl/sort_column.cuh"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace teaching::shared {
#include "workloads/stack/kernels/shared.cu"
}
namespace {

template <class Key>
__global__ void sort_keys_in_shared(Batch batch) {
  extern __shared__ Key64 memory[];
  sort_own_columns<Key>(batch,
                        {reinterpret_cast<Key*>(memory) + threadIdx.x, blockDim.x, batch.layout.depth, batch.type});
}

class SharedRun final : public StackRun {
 public:
  SharedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::device) {}

  std::string general_form() const override { return form_for_problem(); }

 private:
  void compute(const Batch& batch) override {
    const int blocks = strided_blocks(batch.count, columns());
    if (general_form().empty()) {
      call_teaching_kernel(teaching::shared::sort_frames, batch, nullptr, blocks, columns(), stream());
    } else {
      with_key(batch.type, [&](auto key) {
        sort_keys_in_shared<decltype(key)><<<blocks, columns(), columns() * column_bytes(), stream()>>>(batch);
      });
    }
    gpu::check_launch("launching a sort in shared memory");
  }

  Decomposition decompose(Size items) const override {
    Decomposition result = in_strides(items, strided_blocks(problem().pixels(), columns()), columns());
    result.shared_row_bytes = columns() * key_bytes(problem().type());
    return result;
  }

  int column_bytes() const { return problem().layout.depth * key_bytes(problem().type()); }

  int columns() const {
    constexpr unsigned tile_bytes = 48 << 10;  // what any GPU gives a block without being asked for more
    return std::min<int>(threads(), std::bit_floor(tile_bytes / column_bytes()));
  }
};

}  // namespace

Implementation shared_implementation() {
  return {.name = "shared",
          .technique = "One thread for each column, which it sorts in shared memory",
          .builds_on = "global",
          .idea = "the columns in shared memory",
          .where = Where::device,
          .speed_rank = 7,
          .knobs = {block_knob(256, {"64", "128", "256", "512"}, "threads"), input_knob()},
          .sources = {"src/workloads/stack/kernels/shared.cu", "src/workloads/stack/impl/shared.cu",
                      "src/workloads/stack/impl/sort_column.cuh"},
          .refusal = refuse_deep_columns,
          .memory_bytes = device_bytes,
          .start = start<SharedRun>};
}

}  // namespace warpscope::stack
