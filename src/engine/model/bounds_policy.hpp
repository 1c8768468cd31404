#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope {

// Whether a problem's fields keep their bounds as it steps, and what the engine must do about it. There are two:
//
//   fixed    The fields have edges, and every run of the problem has the same bounds.
//   growing  The fields have no edges, as on Life's growing board. Each run stores as much as it needs, and all beyond
//            that is zeros. The work of a step depends on the state and on the implementation, so rates count steps.
class BoundsPolicy {
 public:
  BoundsPolicy() = default;
  BoundsPolicy(const BoundsPolicy&) = delete;
  BoundsPolicy& operator=(const BoundsPolicy&) = delete;
  virtual ~BoundsPolicy() = default;

  // Whether fields with these bounds can be compared element by element.
  [[nodiscard]] virtual bool comparable(const Region& a, const Region& b) const = 0;

  // The value of an element beyond a run's bounds, if there is such an element.
  [[nodiscard]] virtual std::optional<double> value_outside() const = 0;

  // The part of a band that a run with these bounds can take.
  [[nodiscard]] virtual Band writable_part(const Band& band, const Region& bounds) const = 0;

  // Called before `parts` are written as the whole of a field: makes sure that the rest of it is zeros.
  virtual void clear_for(const std::vector<Region>& parts, Run& run, std::size_t field, ElementType type,
                         Context& context) const = 0;

  // What a scene holds of a field, and whether that may be scattered parts of it.
  [[nodiscard]] virtual std::vector<Region> parts_to_save(const Run& run, std::size_t field) const = 0;
  [[nodiscard]] virtual bool saves_parts() const = 0;

  // What a rate counts for one step, and the rate's unit.
  [[nodiscard]] virtual double rated_items(const Problem& problem) const = 0;
  [[nodiscard]] virtual std::string rate_unit(const Workload& workload) const = 0;

  // `auto` takes the implementation with the highest.
  [[nodiscard]] virtual int speed_rank(const Implementation& implementation) const = 0;

  // For a race on a job with no end: the most steps of one sample, and whether the rate counts work that was skipped.
  [[nodiscard]] virtual double most_steps_a_sample(const Implementation& implementation) const = 0;
  [[nodiscard]] virtual bool rates_skipped_work(const Implementation& implementation) const = 0;
};

const BoundsPolicy& bounds_policy(const Problem& problem);
const BoundsPolicy& bounds_policy(const Run& run);

}  // namespace warpscope
