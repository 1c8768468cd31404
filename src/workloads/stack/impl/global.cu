// Runs kernels/global.cu, or its general form. A thread reuses its column of the work array for its next pixel, which
// keeps short columns in the cache.

#include "engine/model/knobs.hpp"
#include "gpu/check.hpp"
#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/impl/sort_column.cuh"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace teaching::global {
#include "workloads/stack/kernels/global.cu"
}
namespace {

template <class Key>
__global__ void sort_keys_in_global(Batch batch, Key* work) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  sort_own_columns<Key>(batch, {work + thread, gridDim.x * blockDim.x, batch.layout.depth, batch.type});
}

class GlobalRun final : public StackRun {
 public:
  GlobalRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::device) {}

  std::string general_form() const override { return form_for_problem(); }

  std::vector<KernelArray> arrays() const override {
    std::vector<KernelArray> all = StackRun::arrays();
    all.push_back({"the work array", work_.data(), work_.bytes()});
    return all;
  }

 private:
  void compute(const Batch& batch) override {
    const int blocks = strided_blocks(batch.count, threads());
    if (general_form().empty()) {
      call_teaching_kernel(teaching::global::sort_frames, batch, work_.data<float>(), blocks, threads(), stream());
    } else {
      with_key(batch.type, [&](auto key) {
        sort_keys_in_global<<<blocks, threads(), 0, stream()>>>(batch, work_.data<decltype(key)>());
      });
    }
    gpu::check_launch("launching a sort in global memory");
  }

  Decomposition decompose(Size items) const override {
    return in_strides(items, strided_blocks(problem().pixels(), threads()), threads());
  }

  const gpu::Buffer work_{most_threads() * problem().layout.depth * key_bytes(problem().type())};
};

}  // namespace

Implementation global_implementation() {
  return {.name = "global",
          .technique = "One thread for each column, which it sorts in global memory",
          .where = Where::device,
          .speed_rank = 5,
          .knobs = {block_knob(256, {"64", "128", "256", "512"}, "threads"), input_knob()},
          .sources = {"src/workloads/stack/kernels/global.cu", "src/workloads/stack/impl/global.cu",
                      "src/workloads/stack/impl/sort_column.cuh"},
          .refusal = refuse_deep_columns,
          .memory_bytes = device_bytes,
          .start = start<GlobalRun>};
}

}  // namespace warpscope::stack
