#pragma once

#include <memory>

#include "engine/model/run.hpp"
#include "workloads/nearest/model/distance.hpp"
#include "workloads/nearest/model/trajectory.hpp"

namespace warpscope::nearest {

// A step is one whole distance map. A problem has a single map or, if the acquisition is played in batches, one for
// each batch of samples.
struct NearestProblem final : Problem {
  // If two samples are equally near, within rounding, either is a right answer. So implementations are compared on the
  // distance to the sample that the index names, and on the index itself only in a problem where nothing is rounded.
  enum FieldIndex : std::size_t { distance, distance_by_index, index };

  std::shared_ptr<const Trajectory> source;
  std::shared_ptr<const Samples> samples;  // after the user's moves
  // `samples` in float, relative to the extent's centre.
  std::vector<CentredPoint> centred_samples;
  GridGeometry geometry;
  // The cells and the gap search end at the pattern's outline, or else at the extent and the disc of this radius.
  bool outlined = false;
  double radius = 0;
  std::vector<int> outline;  // the table of an OutlineMask, or empty if the gap search needs none
  std::int64_t batch = 0;    // the samples that each map adds; all of them, if the acquisition is not played

  [[nodiscard]] std::int64_t count() const { return std::ssize(centred_samples); }
  [[nodiscard]] std::int64_t maps() const { return divide_up(count(), batch); }
  // The number of samples in a map. Maps are numbered from 1.
  [[nodiscard]] int acquired(std::int64_t map) const { return static_cast<int>(std::min(map * batch, count())); }
  [[nodiscard]] Grid grid() const {
    return {geometry.width, geometry.height, static_cast<float>(geometry.extent.width() / geometry.width),
            static_cast<float>(geometry.extent.height() / geometry.height)};
  }
};

inline const NearestProblem& as_nearest(const Problem& problem) { return static_cast<const NearestProblem&>(problem); }

}  // namespace warpscope::nearest
