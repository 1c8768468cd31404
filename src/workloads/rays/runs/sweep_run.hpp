#pragma once

#include <memory>
#include <span>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "workloads/rays/model/problem.hpp"

namespace warpscope::rays {

// What all implementations share: the scene on their side, the results, and the cutting of a direction into tiles of
// rows, so that memory does not grow with the number of rays.
class SweepRun : public BaseRun<RaysProblem> {
 public:
  SweepRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where);

  Progress advance(std::int64_t target, std::int64_t max_items) final;
  // A row for each direction that is done.
  [[nodiscard]] Region bounds(std::size_t field) const final;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const final;
  void write(std::size_t field, const Band& band) final;
  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) final;
  // Of the latest direction's grid of rays.
  [[nodiscard]] Decomposition decomposition() const final;
  // Of a kernel that keeps a ray in registers.
  [[nodiscard]] Cost cost() const override;

  // With pointers into this run's side.
  [[nodiscard]] Shot shot(const Launch& launch) const;
  // The directions that are done, on the host: for each, its amplitudes, then the rays that hit, and their hits.
  [[nodiscard]] std::vector<double> download() const;

  template <Where place>
  static double memory_bytes(const Problem& problem) {
    return results_bytes(as_rays(problem)) + (place == Where::device ? scene_bytes(*as_rays(problem).scene) : 0);
  }

 protected:
  // A tile has a multiple of so many rows, unless it is a direction's last. Up to so many whole directions may be
  // traced together.
  struct Grain {
    int rows = 1;
    int directions = 1;
  };
  [[nodiscard]] virtual Grain grain() const { return {}; }
  // The next two or more directions, whole. They have a row of results each.
  virtual void trace_directions(int /*count*/, double* /*rows*/) {}

  virtual void begin_direction(const Launch& launch) = 0;
  virtual void trace_rows(const Launch& launch, int first_row, int end_row) = 0;
  // Writes the real and imaginary part of each channel at each frequency, and straight after them the two counts.
  virtual void end_direction(const Launch& launch, double* amplitudes, double* counts) = 0;
  [[nodiscard]] virtual Decomposition decompose(Size grid) const = 0;
  // After a new problem has come.
  virtual void adopt_problem() {}

  // The hits of an average direction among those done.
  [[nodiscard]] double hits_a_direction() const;
  // The most rays of a tile, or of directions that are traced together.
  [[nodiscard]] static std::int64_t largest_tile(const RaysProblem& problem);

  // `items` where this run can read them: themselves on the host, or else a copy in `copy`.
  template <class T>
  const T* within_reach(const std::vector<T>& items, Scratch& copy) const {
    return static_cast<const T*>(within_reach(std::as_bytes(std::span(items)), copy));
  }

 private:
  void drop_partial_step() final;
  static double results_bytes(const RaysProblem& problem);
  static double scene_bytes(const Scene& scene);
  const void* within_reach(std::span<const std::byte> bytes, Scratch& copy) const;
  void load_problem();
  // Returns the rays traced: none unless two directions or more are within both limits.
  std::int64_t advance_together(std::int64_t target, std::int64_t most_rays);
  [[nodiscard]] std::int64_t row_length() const;
  [[nodiscard]] MutableBand band(std::size_t field, const Region& region) const;

  TreeView tree_{};
  Memory scene_copy_;
  std::vector<Wave> waves_;
  Scratch waves_copy_;
  const Wave* own_waves_ = nullptr;
  Scratch results_memory_;
  double* results_ = nullptr;

  int next_row_ = 0;
};

}  // namespace warpscope::rays
