#pragma once

#include <memory>
#include <span>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "workloads/rays/model/problem.hpp"
#include "workloads/rays/runs/radar_image.hpp"

namespace warpscope::rays {

// Names among a run's arrays(). A ray loads a plane at each bounce, and a warp of `tuned` loads the patch that it
// takes.
constexpr const char* planes_array = "the faces' planes";
constexpr const char* patches_array = "the patches";

// The base of all implementations. It holds the target's geometry and the results, on the host or the device. It cuts
// each direction's grid of rays into tiles of whole rows, so that memory does not grow with the number of rays.
class SweepRun : public BaseRun<RaysProblem> {
 public:
  SweepRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where);

  Progress advance(std::int64_t target, std::int64_t max_items) final;
  // A field has one row for each direction that is done.
  [[nodiscard]] Region bounds(std::size_t field) const final;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const final;
  void write(std::size_t field, const Band& band) final;
  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) final;
  // Describes the grid of rays of the latest direction that was begun.
  [[nodiscard]] Decomposition decomposition() const final;
  [[nodiscard]] std::vector<KernelArray> arrays() const override;

  // The setup's pointers are into the run's memory.
  [[nodiscard]] TraceSetup trace_setup(const RayGrid& ray_grid) const;
  // Copies the results to the host. Each direction that is done has a row: its amplitudes, then the three counts of
  // Sums.
  [[nodiscard]] std::vector<double> download() const;
  // These copy the rows of some directions, done or not, out of the run and into it.
  void download(std::int64_t first, std::int64_t count, void* rows) const;
  void upload(std::int64_t first, std::int64_t count, const void* rows);
  [[nodiscard]] std::int64_t row_length() const;
  // The pixels of the problem's radar image, in the run's memory, from the directions that are done.
  [[nodiscard]] const Returned* image() const;

  template <Where place>
  static double memory_bytes(const Problem& problem) {
    return results_bytes(as_rays(problem)) + (place == Where::device ? geometry_bytes(*as_rays(problem).geometry) : 0);
  }

 protected:
  // How an implementation wants its work cut up. A tile's height is a multiple of `rows`, unless it is a direction's
  // last tile. Up to `directions` whole directions may be traced together.
  struct Grain {
    int rows = 1;
    int directions = 1;
  };
  [[nodiscard]] virtual Grain grain() const { return {}; }
  // Traces the next `count` directions, two or more, and writes a row of results for each. It is called only if grain()
  // allows several directions.
  virtual void trace_directions(int /*count*/, double* /*rows*/) {}

  virtual void begin_direction(const RayGrid& ray_grid) = 0;
  virtual void trace_rows(const RayGrid& ray_grid, int first_row, int end_row) = 0;
  virtual void end_first_pass(const RayGrid& ray_grid) = 0;
  // The second pass, if the problem has one.
  virtual void split_rows(const RayGrid& ray_grid, int first_row, int end_row) = 0;
  // Writes the real and imaginary part of each channel of each wave to `amplitudes`, and the three counts of Sums to
  // `counts`, which follows directly in memory.
  virtual void end_direction(double* amplitudes, double* counts) = 0;
  [[nodiscard]] virtual std::vector<const void*> common_kernels() const { return {}; }
  [[nodiscard]] virtual Decomposition decompose(Size grid) const = 0;
  // Called after retune() has taken over a new problem.
  virtual void adopt_problem() {}

  // The most rays that a tile may have, or a group of directions that are traced together.
  [[nodiscard]] static std::int64_t largest_tile(const RaysProblem& problem);

  // A pointer to `items` that this run can read. On the host that is the vector's own data. For the device, the items
  // are uploaded into `copy`.
  template <class T>
  const T* in_run_memory(const std::vector<T>& items, Scratch& copy) const {
    return static_cast<const T*>(in_run_memory(std::as_bytes(std::span(items)), copy));
  }

 private:
  void drop_partial_step() final;
  static double results_bytes(const RaysProblem& problem);
  static double geometry_bytes(const TargetGeometry& geometry);
  const void* in_run_memory(std::span<const std::byte> bytes, Scratch& copy) const;
  void load_problem();
  // Traces as many whole directions together as `target` and `most_rays` allow, and returns the number of rays. Does
  // nothing, and returns 0, if fewer than two directions fit.
  std::int64_t advance_together(std::int64_t target, std::int64_t most_rays);
  // Takes the next rows through the present pass, and returns their share of the direction's rays.
  std::int64_t advance_rows(const RayGrid& ray_grid, int rows);
  [[nodiscard]] int passes() const { return problem().has_second_pass() ? 2 : 1; }
  [[nodiscard]] MutableBand band(std::size_t field, const Region& region) const;

  TraceSetup setup_{};  // for any direction, but for its grid
  Memory geometry_copy_;
  Scratch materials_copy_;
  std::vector<Wave> waves_;
  Scratch waves_copy_;
  Scratch results_memory_;
  double* results_ = nullptr;

  mutable RadarImage image_;

  int next_row_ = 0;  // the second pass's rows are numbered after the first's
  std::int64_t latest_direction_ = 0;
};

}  // namespace warpscope::rays
