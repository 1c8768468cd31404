#pragma once

#include <memory>

#include "engine/model/run.hpp"
#include "workloads/nearest/model/distance.hpp"
#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

// A step is one whole map. There is one, or with a batch size one for each batch of samples.
struct NearestProblem final : Problem {
  // Samples that are equally near, within rounding, are both right. So the index is compared through its sample's
  // distance, and itself only in a problem where nothing is rounded.
  enum FieldIndex : std::size_t { distance, distance_by_index, index };

  std::shared_ptr<const Samples> source;   // as read or generated
  std::shared_ptr<const Samples> samples;  // after the user's moves
  std::vector<Spot> spots;                 // the same from the extent's centre, where a float keeps their detail
  GridGeometry geometry;
  double radius = 0;
  std::int64_t batch = 0;  // all the samples, if they come at once

  [[nodiscard]] std::int64_t count() const { return std::ssize(spots); }
  [[nodiscard]] std::int64_t maps() const { return divide_up(count(), batch); }
  // The samples of a map, counted from 1.
  [[nodiscard]] int acquired(std::int64_t map) const { return static_cast<int>(std::min(map * batch, count())); }
  [[nodiscard]] Grid grid() const {
    return {geometry.width, geometry.height, static_cast<float>(geometry.extent.width() / geometry.width),
            static_cast<float>(geometry.extent.height() / geometry.height)};
  }
};

inline const NearestProblem& as_nearest(const Problem& problem) { return static_cast<const NearestProblem&>(problem); }

}  // namespace warpscope::nearest
