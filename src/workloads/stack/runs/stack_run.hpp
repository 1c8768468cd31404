#pragma once

#include <memory>
#include <optional>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "engine/model/implementation.hpp"
#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {

class Conveyor;

// What an implementation may allocate on the device beside the input and the result.
constexpr Index most_work_bytes = 256 << 20;

// An array with a column for each pixel.
struct Planes {
  const void* values = nullptr;
  ElementType type;
  ColumnLayout layout;

  [[nodiscard]] HOST_DEVICE double at(Index pixel, Index z) const {
    return load_number(values, type, layout.start(pixel) + z * layout.stride);
  }
};

// All that the implementations have in common: the input and the result, and one step cut into slices of pixels.
// The result's field is a plane for each place and channel.
class StackRun : public BaseRun<StackProblem> {
 public:
  ~StackRun() override;

  Progress advance(std::int64_t target, std::int64_t max_items) override;
  [[nodiscard]] Region bounds(std::size_t field) const override;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const override;
  void write(std::size_t field, const Band& band) override;
  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override;
  [[nodiscard]] Decomposition decomposition() const override;
  [[nodiscard]] Cost cost() const override;

  [[nodiscard]] Index pixels_done() const { return done_; }

  // Where these two are. That is the host for a run on the device that takes the stack in bands.
  [[nodiscard]] Where home() const { return home_; }
  [[nodiscard]] Planes input() const;
  [[nodiscard]] Planes result() const { return {result_.data(), problem().result_type(), problem().result_layout()}; }

 protected:
  // With a `home`, compute() gets the arrays there. Without one it gets them on its own side, whole or in bands.
  StackRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where,
           std::optional<Where> home = {});

  // False while a kernel is being compiled.
  virtual bool ready() { return true; }
  virtual void compute(const Batch& batch) = 0;
  // The items are the pixels, with a row's channels side by side.
  [[nodiscard]] virtual Decomposition decompose(Size items) const = 0;
  // For one column.
  [[nodiscard]] virtual Index comparators() const { return comparators_to_sort(this->problem().layout.depth); }

  [[nodiscard]] int threads() const { return knob("threads"); }

 private:
  void drop_partial_step() final;
  Where home_;
  gpu::Buffer input_;
  Memory result_;
  std::unique_ptr<Conveyor> conveyor_;
  Index done_ = 0;
};

inline const StackRun& as_stack(const Run& run) { return static_cast<const StackRun&>(run); }

// For the rows of the table.
double host_bytes(const Problem& problem);
double device_bytes(const Problem& problem);
std::string refuse_deep_columns(const Problem& problem);
Parameter input_knob();

// Blocks that each take some columns that follow each other.
struct TileShape {
  int columns = 0;
  int warp_columns = 0;
  int lanes = 1;  // threads along x for each column
  int width = 1;  // columns for each thread
  bool staged = false;
};
Decomposition in_tiles(Size items, TileShape shape, const std::string& block);

Cost segmented_sort_cost(const StackProblem& problem);

}  // namespace warpscope::stack
