#pragma once

#include <memory>
#include <optional>

#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "engine/model/knobs.hpp"
#include "workloads/nearest/model/problem.hpp"

namespace warpscope::nearest {

// The grid point in the disc that is furthest from every sample; of several, the first.
struct Gap {
  double distance = 0;
  std::int64_t pixel = 0;
};

// What all implementations share: the samples on their side, the two arrays of the map, and the cutting of a map into
// chunks. A map overwrites the last one in place, so a slow implementation is seen to refine its picture.
class MapRun : public BaseRun<NearestProblem> {
 public:
  MapRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where);

  Progress advance(std::int64_t target, std::int64_t max_items) final;
  [[nodiscard]] Region bounds(std::size_t field) const final;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const final;
  void write(std::size_t field, const Band& band) final;
  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override;
  [[nodiscard]] Decomposition decomposition() const final;
  // Of trying every sample at every pixel.
  [[nodiscard]] Cost cost() const override;

  // The map that is under way, or else the last one. Its pointers are into this run's side.
  [[nodiscard]] Map map() const { return map_numbered(complete() ? step() : step() + 1); }
  [[nodiscard]] bool complete() const { return step() > 0 && at_start(); }
  // Those that this map has reached, if only with its first samples. The others hold an earlier map, or an index of -1.
  [[nodiscard]] std::int64_t pixels_done() const {
    return complete() ? problem().geometry.pixels() : std::max(next_.first_pixel, next_.end_pixel);
  }
  // Among the pixels that are done. With none, that of an earlier map.
  [[nodiscard]] Gap largest_gap() const;

  template <Where place>
  static double memory_bytes(const Problem& problem) {
    return 8 *
           (problem.items_per_step + (place == Where::device ? static_cast<double>(as_nearest(problem).count()) : 0));
  }

 protected:
  // How a map may be cut into chunks. The last chunk of a map, or of its samples, takes what is left.
  struct Cuts {
    std::int64_t pixel_grain;  // a chunk has a multiple of this
    std::int64_t most_items;   // pixels, times the share of the samples that they try
    int fewest_samples;
    int most_samples;
  };

  // Those of an implementation that tries every sample.
  [[nodiscard]] virtual Cuts cuts(const Map& map) const;
  virtual void begin_map(const Map& /*map*/) {}
  virtual void compute(const Map& map, const Chunk& chunk) = 0;
  [[nodiscard]] virtual Decomposition decompose(Size grid) const = 0;

  // The samples of an average map among those done.
  [[nodiscard]] double mean_samples() const;

 private:
  void drop_partial_step() final;
  [[nodiscard]] Map map_numbered(std::int64_t number) const;
  void load_samples();
  [[nodiscard]] bool at_start() const { return next_.first_pixel == 0 && next_.first_sample == 0; }
  [[nodiscard]] Chunk plan_chunk(const Map& map, std::int64_t affordable) const;

  Scratch samples_copy_;
  const Spot* samples_ = nullptr;
  Memory squared_;
  Memory index_;

  Chunk next_{};  // where the next chunk starts. Its pixels are settled once it is past the first sample
  mutable Gap gap_;
  mutable bool gap_is_current_ = false;
};

inline const MapRun& as_map_run(const Run& run) { return static_cast<const MapRun&>(run); }

// For the kernels whose blocks are a line of threads.
inline Parameter pixel_block_knob() { return block_knob(256, {"32", "64", "128", "256", "512", "1024"}); }

}  // namespace warpscope::nearest
