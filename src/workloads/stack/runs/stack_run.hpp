#pragma once

#include <memory>
#include <optional>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "engine/model/implementation.hpp"
#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {

class TransferPipeline;

// What an implementation may allocate on the device beside the input and the result.
constexpr Index most_work_bytes = 256 << 20;

// A view of the input or the result: an array with a column for each pixel.
struct ColumnArray {
  const void* values = nullptr;
  ElementType type;
  ColumnLayout layout;

  [[nodiscard]] HOST_DEVICE double at(Index pixel, Index z) const {
    return load_number(values, type, layout.start(pixel) + z * layout.stride);
  }
};

// The base of every Stack implementation. It holds the input and the result, and cuts the problem's single step into
// slices of pixels, each of which it gives to compute().
//
// The result's field is a pile of pictures, one below the other: one for each place of a result's column, each
// plane and each channel.
class StackRun : public BaseRun<StackProblem> {
 public:
  ~StackRun() override;

  Progress advance(std::int64_t target, std::int64_t max_items) override;
  [[nodiscard]] Region bounds(std::size_t field) const override;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const override;
  void write(std::size_t field, const Band& band) override;
  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override;
  [[nodiscard]] Decomposition decomposition() const override;
  [[nodiscard]] std::vector<KernelArray> arrays() const override;

  [[nodiscard]] Index pixels_done() const { return done_; }

  // Whether input() and result() are on the host or the device. They are on the host for a GPU run that takes the stack
  // in bands.
  [[nodiscard]] Where arrays_where() const { return arrays_where_; }
  [[nodiscard]] ColumnArray input() const;
  [[nodiscard]] ColumnArray result() const {
    return {result_.data(), problem().result_type(), problem().result_layout()};
  }

 protected:
  // If `arrays_where` is given, the arrays are kept there and compute() gets them there. Otherwise compute() gets them
  // in the run's memory, either whole or a band at a time.
  StackRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where,
           std::optional<Where> arrays_where = {});

  // False while a kernel is being compiled.
  virtual bool ready() { return true; }
  virtual void compute(const Batch& batch) = 0;
  // Describes how the pixels are shared among threads. The items are pixels, with each point's channels adjacent in a
  // row.
  [[nodiscard]] virtual Decomposition decompose(Size items) const = 0;

  [[nodiscard]] int threads() const { return knob("threads"); }

  // The general_form() of a run with a teaching kernel, which takes the plain case: the median or the sort of a few
  // whole frames of floats.
  [[nodiscard]] std::string form_for_problem() const;
  // Calls a teaching kernel's sort_frames(). `launch` is its last arguments.
  template <class SortFrames, class... Launch>
  static void call_teaching_kernel(const SortFrames& sort_frames, const Batch& batch, const Launch&... launch) {
    sort_frames(static_cast<const float*>(batch.input) + batch.first, static_cast<float*>(batch.result) + batch.first,
                batch.layout.stride, batch.count, batch.layout.depth, !batch.operation.sorts(), launch...);
  }
  // The blocks of a grid-stride loop over so many columns: no more than the GPU runs at once, or a work array holds.
  [[nodiscard]] int strided_blocks(Index columns, int block_threads) const;
  [[nodiscard]] Index most_threads() const;

 private:
  void drop_partial_step() final;
  Where arrays_where_;
  gpu::Buffer input_;
  Memory result_;
  std::unique_ptr<TransferPipeline> pipeline_;
  Index done_ = 0;
};

inline const StackRun& as_stack(const Run& run) { return static_cast<const StackRun&>(run); }

// Parts that several implementations use in their Implementation.
double host_bytes(const Problem& problem);
double device_bytes(const Problem& problem);
std::string refuse_deep_columns(const Problem& problem);
Parameter input_knob();

// Describes a kernel whose blocks each take a tile of consecutive columns, for in_tiles().
struct TileShape {
  int columns = 0;       // in a block
  int warp_columns = 0;  // in a warp
  int lanes = 1;         // threads along x for each column
  int width = 1;         // columns for each thread
  bool staged = false;   // the tile passes through shared memory
};
Decomposition in_tiles(Size items, TileShape shape, const std::string& block);

}  // namespace warpscope::stack
