#include "engine/model/bounds_policy.hpp"

#include "engine/model/open_fields.hpp"

namespace warpscope {
namespace {

class FixedBounds final : public BoundsPolicy {
 public:
  [[nodiscard]] bool comparable(const Region& a, const Region& b) const override { return a == b; }
  [[nodiscard]] std::optional<double> value_outside() const override { return std::nullopt; }
  [[nodiscard]] Band writable_part(const Band& band, const Region& bounds) const override {
    return part_of(band, bounds);
  }

  void clear_for(const std::vector<Region>& parts, Run& run, std::size_t field, ElementType type,
                 Context& context) const override {
    if (parts != std::vector{run.bounds(field)}) wipe(run, field, type, box_round(parts), context);
  }

  [[nodiscard]] std::vector<Region> parts_to_save(const Run& run, std::size_t field) const override {
    return {run.bounds(field)};
  }
  [[nodiscard]] bool saves_parts() const override { return false; }

  [[nodiscard]] double rated_items(const Problem& problem) const override { return problem.items_per_step; }
  [[nodiscard]] std::string rate_unit(const Workload& workload) const override { return workload.about().rate_unit; }
  [[nodiscard]] int speed_rank(const Implementation& implementation) const override {
    return implementation.speed_rank;
  }

  // An implementation that skips settled work would otherwise run on until all has settled, and be timed doing nothing.
  [[nodiscard]] double most_steps_a_sample(const Implementation& implementation) const override {
    return implementation.skips_settled_work ? 600 : 1 << 20;
  }
  [[nodiscard]] bool rates_skipped_work(const Implementation& implementation) const override {
    return implementation.skips_settled_work;
  }
};

class GrowingBounds final : public BoundsPolicy {
 public:
  [[nodiscard]] bool comparable(const Region& /*a*/, const Region& /*b*/) const override { return true; }
  [[nodiscard]] std::optional<double> value_outside() const override { return 0.0; }
  [[nodiscard]] Band writable_part(const Band& band, const Region& /*bounds*/) const override { return band; }

  void clear_for(const std::vector<Region>& parts, Run& run, std::size_t field, ElementType type,
                 Context& context) const override {
    wipe(run, field, type, box_round(parts), context);
  }

  // An empty state stands for none in a scene, so a field with nothing in it gets one word.
  [[nodiscard]] std::vector<Region> parts_to_save(const Run& run, std::size_t field) const override {
    std::vector<Region> parts = run.occupied(field);
    if (parts.empty()) parts.push_back({0, 0, 64, 1});
    return parts;
  }
  [[nodiscard]] bool saves_parts() const override { return true; }

  [[nodiscard]] double rated_items(const Problem& /*problem*/) const override { return 1; }
  [[nodiscard]] std::string rate_unit(const Workload& workload) const override {
    return workload.about().step_name + "s/s";
  }
  [[nodiscard]] int speed_rank(const Implementation& implementation) const override {
    return implementation.speed_rank + implementation.unbounded_bonus;
  }

  // Later steps are more work than the first, so no candidate may run far ahead of the rest.
  [[nodiscard]] double most_steps_a_sample(const Implementation& /*implementation*/) const override { return 96; }
  [[nodiscard]] bool rates_skipped_work(const Implementation& /*implementation*/) const override { return false; }
};

const BoundsPolicy& policy_for(bool unbounded) {
  static const FixedBounds fixed;
  static const GrowingBounds growing;
  if (unbounded) return growing;
  return fixed;
}

}  // namespace

const BoundsPolicy& bounds_policy(const Problem& problem) { return policy_for(problem.unbounded); }

const BoundsPolicy& bounds_policy(const Run& run) { return policy_for(run.unbounded()); }

}  // namespace warpscope
