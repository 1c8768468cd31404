#pragma once

#include <memory>
#include <optional>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "engine/model/knobs.hpp"
#include "workloads/nearest/model/outline.hpp"
#include "workloads/nearest/model/problem.hpp"

namespace warpscope::nearest {

// The grid point, within the outline or the disc, that is furthest from its nearest sample. A tie goes to the first
// pixel.
struct Gap {
  double distance = 0;
  std::int64_t pixel = 0;
};

// The base of all implementations. It holds the samples and the map's two arrays, on the host or the device, and cuts
// each map into chunks. A map overwrites the last one in place, so the window shows a slow implementation refining its
// picture.
class MapRun : public BaseRun<NearestProblem> {
 public:
  MapRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where);

  Progress advance(std::int64_t target, std::int64_t max_items) final;
  [[nodiscard]] Region bounds(std::size_t field) const final;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const final;
  void write(std::size_t field, const Band& band) final;
  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override;
  [[nodiscard]] Decomposition decomposition() const final;
  [[nodiscard]] std::vector<KernelArray> arrays() const override;

  // The map that is under way, or else the last one. Its pointers are into the run's memory.
  [[nodiscard]] Map map() const { return map_numbered(complete() ? step() : step() + 1); }
  [[nodiscard]] bool complete() const { return step() > 0 && at_start(); }
  // The number of pixels that the present map has reached, even if they have tried only some of its samples. The other
  // pixels hold an earlier map, or an index of -1.
  [[nodiscard]] std::int64_t pixels_done() const {
    return complete() ? problem().geometry.pixels() : std::max(next_.first_pixel, next_.end_pixel);
  }
  // The largest gap among the pixels that are done. If none is done, the result is that of an earlier map.
  [[nodiscard]] Gap largest_gap() const;
  // Its table is where the map is.
  [[nodiscard]] OutlineMask outline() const { return outline_; }

  template <Where place>
  static double memory_bytes(const Problem& problem) {
    return 8 *
           (problem.items_per_step + (place == Where::device ? static_cast<double>(as_nearest(problem).count()) : 0));
  }

 protected:
  // How a map may be cut into chunks. The chunk that ends a map's pixels, or its samples, may be smaller than this
  // allows.
  struct ChunkLimits {
    std::int64_t pixel_grain;  // a chunk's pixels are a multiple of this
    std::int64_t most_items;   // a chunk's items are its pixels, times the share of the samples that it tries
    int fewest_samples;
    int most_samples;
  };

  // The default suits an implementation that tries every sample.
  [[nodiscard]] virtual ChunkLimits chunk_limits(const Map& map) const;
  virtual void begin_map(const Map& /*map*/) {}
  virtual void compute(const Map& map, const Chunk& chunk) = 0;
  [[nodiscard]] virtual Decomposition decompose(Size grid) const = 0;

  // Calls a teaching kernel's find_nearest(), whose samples are of type Float2. `launch` is its last arguments.
  template <class Float2, class FindNearest, class... Launch>
  void call_teaching_kernel(const FindNearest& find_nearest, const Map& map, const Chunk& chunk,
                            const Launch&... launch) const {
    static_assert(sizeof(Float2) == sizeof(CentredPoint));
    find_nearest(reinterpret_cast<const Float2*>(map.samples), chunk.first_sample, chunk.end_sample, centres_,
                 centres_ + map.grid.width, map.grid.width, chunk.first_pixel, chunk.end_pixel, map.squared, map.index,
                 launch...);
  }

 private:
  void drop_partial_step() final;
  [[nodiscard]] Map map_numbered(std::int64_t number) const;
  void load_problem();
  [[nodiscard]] bool at_start() const { return next_.first_pixel == 0 && next_.first_sample == 0; }
  [[nodiscard]] Chunk plan_chunk(const Map& map, std::int64_t affordable) const;

  Scratch samples_copy_;
  const CentredPoint* samples_ = nullptr;
  std::vector<float> host_centres_;  // the x of each column, and then the y of each row
  Scratch centres_copy_;
  const float* centres_ = nullptr;
  Scratch outline_copy_;
  OutlineMask outline_;
  Memory squared_;
  Memory index_;

  // Where the next chunk starts. If it starts after sample 0, it must keep the same pixels, so `end_pixel` is set too.
  Chunk next_{};
  mutable Gap gap_;
  mutable bool gap_is_current_ = false;
};

// The name of the samples among a run's arrays().
constexpr const char* samples_array = "the samples";

inline const MapRun& as_map_run(const Run& run) { return static_cast<const MapRun&>(run); }

// The block size, for the kernels whose blocks are one-dimensional.
inline Parameter pixel_block_knob() { return block_knob(256, {"32", "64", "128", "256", "512", "1024"}); }

}  // namespace warpscope::nearest
