#include "workloads/rays/ui/lane_rays.hpp"

#include <cstddef>
#include <utility>

#include "simulator/model/host_pointers.hpp"
#include "workloads/rays/impl/patch.hpp"
#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::rays {
namespace {

using simulator::Step;
using simulator::warp_size;
using RaySet = std::array<std::optional<Point>, warp_size>;

std::int64_t offset_in(const KernelArray& array, const Step& step, int lane) {
  return static_cast<std::int64_t>(step.addresses.at(lane) - simulator::address_of(array.start));
}

// Follows a warp's accesses, and tells when they show that it has taken up other rays.
class RayTracker {
 public:
  std::optional<RaySet> pass(const Step& step, const KernelArray& array) {
    if (array.name == patches_array) return of_patch(step, array);
    if (array.items.empty()) return std::nullopt;
    RaySet rays;
    for (const int lane : simulator::Lanes{step.lanes}) {
      const Region items = array.items_at(offset_in(array, step, lane), 1);
      if (!items.empty()) rays.at(lane) = {items.x, items.y};
    }
    const int lane = simulator::first_lane(step.lanes);
    if (rays.at(lane) == latest_.at(lane)) return std::nullopt;
    return latest_ = rays;
  }

 private:
  // A patch's column and row may come in one load or in two.
  std::optional<RaySet> of_patch(const Step& step, const KernelArray& array) {
    const int first = simulator::first_lane(step.lanes);
    const std::size_t member = offset_in(array, step, first) % sizeof(Patch);
    const std::uint64_t bits = step.values.at(first);
    if (step.kind != Step::Kind::load || member > offsetof(Patch, row)) return std::nullopt;
    if (member == offsetof(Patch, column)) column_ = static_cast<int>(bits);
    if (member == offsetof(Patch, row) || step.bytes > 4) row_ = static_cast<int>(member == 0 ? bits >> 32 : bits);
    if (!column_ || !row_) return std::nullopt;
    RaySet rays;
    for (int lane = 0; lane < warp_size; ++lane)
      rays.at(lane) = {*column_ + lane % patch_width, *row_ + lane / patch_width};
    column_ = row_ = std::nullopt;
    if (rays == latest_) return std::nullopt;
    return latest_ = rays;
  }

  RaySet latest_;
  std::optional<int> column_;
  std::optional<int> row_;
};

}  // namespace

std::array<LaneRay, warp_size> lane_rays_at(const WarpReplay& replay, std::size_t position) {
  std::array<LaneRay, warp_size> lanes;
  const auto take_up = [&](const RaySet& rays) {
    for (int lane = 0; lane < warp_size; ++lane) lanes.at(lane) = {rays.at(lane)};
  };
  take_up(replay.lane_items);
  RayTracker tracker;
  bool has_taken_rays = false;
  for (std::size_t index = 0; index < replay.steps.size(); ++index) {
    const Step& step = replay.steps[index];
    const KernelArray* const array = replay.array_of(step);
    if (array == nullptr) continue;
    if (const std::optional<RaySet> rays = tracker.pass(step, *array)) {
      if (std::exchange(has_taken_rays, true) && index > position) break;
      take_up(*rays);
    }
    if (step.kind != Step::Kind::load || array->name == patches_array) continue;
    const bool starts_bounce =
        array->name == planes_array && offset_in(*array, step, simulator::first_lane(step.lanes)) % sizeof(Plane) == 0;
    for (const int lane : simulator::Lanes{step.lanes}) {
      if (index >= position) lanes.at(lane).has_finished = false;
      if (index <= position && starts_bounce) ++lanes.at(lane).bounces;
    }
  }
  return lanes;
}

}  // namespace warpscope::rays
