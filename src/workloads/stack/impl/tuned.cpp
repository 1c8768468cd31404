// The host code of `tuned`, which chooses a variant of the kernel in tuned_kernel.cuh and launches it.

#include "workloads/stack/impl/tuned.hpp"

#include <fmt/format.h>

#include <bit>

#include "engine/model/knobs.hpp"
#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/model/embedded.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {

TunedPlan::TunedPlan(ElementType input_type, ColumnLayout layout, Operation::Kind kind, const Values& knobs)
    : type(input_type),
      operation(kind),
      depth(layout.depth),
      along_z(layout.stride == 1),
      threads(static_cast<int>(knobs.integer("threads"))),
      held(depth) {
  const int room = static_cast<int>(knobs.integer("registers")) * 4 / key_bytes(type);
  if (depth > room) {
    const int padded = 1 << levels_for(depth);
    lanes = std::min(padded / room, 32);
    held = padded / lanes;
  }
  // Loading straight into registers uses the 32-byte sectors well only if a whole column fits in one sector (when z is
  // contiguous), or if a warp's columns fill a sector (when frames are contiguous).
  const bool scattered = along_z ? depth * type.bytes > 32 : lanes > 1 && lanes > type.bytes;
  staged = knobs.text("tile") == "auto" ? scattered : knobs.text("tile") == "on";
  if (staged) return;
  const int widest = std::min(4, 16 / std::max(type.bytes, Operation{kind}.result_type(type).bytes));
  while (2 * width <= widest && 2 * width * depth <= room && layout.stride % (Index{2} * width) == 0) width *= 2;
}

gpu::KernelSource TunedPlan::source() const {
  return {embedded_files(), "src/workloads/stack/impl/tuned_kernel.cuh",
          fmt::format(
              "warpscope::stack::sort_in_registers<warpscope::stack::Plan<'{}', {}, {}, {}, {}, {}, {}, {}, {}, {}>>",
              static_cast<char>(type.kind), type.bytes, static_cast<int>(operation), depth, along_z, threads, lanes,
              held, width, staged)};
}

namespace {

class TunedRun final : public StackRun {
 public:
  TunedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::device) {
    kernel_ = context.kernels().request(plan_.source());
  }

  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override {
    if (!StackRun::retune(std::move(problem), knobs)) return false;
    plan_ = make_plan();
    kernel_ = nullptr;
    return true;
  }

 private:
  [[nodiscard]] TunedPlan make_plan() const {
    return {problem().type(), problem().layout, problem().operation.kind, knobs()};
  }

  bool ready() override {
    if (!kernel_) kernel_ = context().kernels().request(plan_.source());
    return kernel_ != nullptr;
  }

  void compute(const Batch& batch) override {
    Batch argument = batch;
    kernel_->launch(divide_up(batch.count, plan_.block_columns()), plan_.threads, &argument, context().stream());
  }

  [[nodiscard]] Decomposition decompose(Size items) const override {
    const TileShape shape{.columns = plan_.block_columns(),
                          .warp_columns = 32 / plan_.lanes * plan_.width,
                          .lanes = plan_.lanes,
                          .width = plan_.width,
                          .staged = plan_.staged};
    const std::string sharing = plan_.lanes > 1 ? fmt::format(", {} to a column", plan_.lanes) : "";
    return in_tiles(items, shape, fmt::format("{} threads{}", plan_.threads, sharing));
  }

  TunedPlan plan_ = make_plan();
  std::shared_ptr<const gpu::Kernel> kernel_;
};

}  // namespace

Implementation tuned_implementation() {
  return {.name = "tuned",
          .technique = "Sorting networks in registers, compiled for the depth, with the statistic fused in",
          .builds_on = "cooperative",
          .idea = "the columns in registers, compiled for the depth",
          .where = Where::device,
          .speed_rank = 9,
          .knobs = {block_knob(128, {"64", "128", "256"}, "threads"),
                    {.name = "registers",
                     .label = "Registers",
                     .help = "What a thread gives to keys. A longer column is shared among the lanes of a warp",
                     .initial = std::int64_t{64},
                     .unit = "for keys",
                     .choices = {"8", "16", "32", "64"}},
                    {.name = "tile",
                     .label = "Tile",
                     .help = "Pass the values through shared memory. auto does so where loads would be scattered",
                     .initial = "auto",
                     .choices = {"auto", "on", "off"}},
                    input_knob()},
          .sources = {"src/workloads/stack/impl/tuned_kernel.cuh", "src/workloads/stack/model/network.hpp",
                      "src/workloads/stack/model/statistic.hpp", "src/workloads/stack/model/keys.hpp",
                      "src/workloads/stack/impl/tuned.cpp"},
          .refusal = refuse_deep_columns,
          .memory_bytes = device_bytes,
          .start = start<TunedRun>};
}

}  // namespace warpscope::stack
