#include "engine/report/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace warpscope {
namespace {

constexpr double near_ceiling = 0.6;
// An empty kernel, timed between two CUDA events, takes about half of this.
constexpr double launch_bound_seconds = 10e-6;

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share < 0.0095 ? 1 : 0); }

// Whether the kernel takes at least half of a step's kernel time. The cost model counts a whole step, so it says
// something about one kernel only in that case.
bool dominates(const gpu::KernelFacts& kernel, const RaceResult& result) {
  if (!result.profile) return false;
  double seconds = 0;
  for (const gpu::KernelFacts& each : result.profile->compute.kernels) seconds += each.launches * each.seconds_a_launch;
  return kernel.launches * kernel.seconds_a_launch >= seconds / 2;
}

}  // namespace

const char* name_of(gpu::Arithmetic arithmetic) {
  if (arithmetic == gpu::Arithmetic::logic) return "logic";
  return arithmetic == gpu::Arithmetic::fp32 ? "fp32" : "fp64";
}

std::optional<RooflinePoint> roofline_point(const RaceResult& result, const Measurement& measurement,
                                            const Machine& machine) {
  if (!result.timed() || !machine.ceilings || result.cost.bytes <= 0 || result.cost.operations <= 0)
    return std::nullopt;
  const double most_operations = machine.ceilings->per_second(measurement.arithmetic);
  if (most_operations <= 0 || machine.ceilings->copy_bytes_per_second <= 0) return std::nullopt;
  const double operations = result.cost.operations / result.step_seconds();
  return RooflinePoint{result.cost.operations / result.cost.bytes, operations,
                       result.cost.bytes / result.step_seconds() / machine.ceilings->copy_bytes_per_second,
                       operations / most_operations};
}

std::string what_limits(const gpu::KernelFacts& kernel, const RaceResult& result, const Measurement& measurement,
                        const Machine& machine) {
  if (kernel.seconds_a_launch > 0 && kernel.seconds_a_launch < launch_bound_seconds) {
    return fmt::format("Launching limits it: a launch is over in {}.", format_duration(kernel.seconds_a_launch));
  }
  const std::optional<RooflinePoint> of_step = roofline_point(result, measurement, machine);
  const auto point = dominates(kernel, result) ? of_step : std::nullopt;
  if (point && point->share_of_bandwidth >= std::max(near_ceiling, point->share_of_arithmetic)) {
    return fmt::format("Memory bandwidth limits it: by the model it moves {} of what a copy does.",
                       percent(point->share_of_bandwidth));
  }
  if (point && point->share_of_arithmetic >= near_ceiling) {
    return fmt::format("Arithmetic limits it: by the model it runs at {} of the card's {} rate.",
                       percent(point->share_of_arithmetic), name_of(measurement.arithmetic));
  }
  const std::int64_t room = machine.gpu ? std::int64_t{machine.gpu->multiprocessors} * kernel.resident_blocks : 0;
  if (2 * kernel.blocks < room) {
    return fmt::format("Too little work limits it: it has {} blocks, and the card holds {}.",
                       format_count(kernel.blocks), format_count(room));
  }
  if (kernel.occupancy < 0.5) {
    return fmt::format(
        "Latency is the likely limit: its {} {} it to {} occupancy, which leaves few warps to cover a wait.",
        kernel.occupancy_limit, kernel.occupancy_limit == "registers" ? "hold" : "holds", percent(kernel.occupancy));
  }
  if (kernel.local_bytes > 0) {
    return fmt::format(
        "Latency is the likely limit: each thread keeps {} bytes in local memory, which is off the chip.",
        format_count(kernel.local_bytes));
  }
  const std::string shares =
      of_step ? fmt::format(", yet a step uses {} of the bandwidth and {} of the arithmetic",
                            percent(of_step->share_of_bandwidth), percent(of_step->share_of_arithmetic))
              : "";
  return fmt::format("Loads and addressing are the likely limit: it fills the card at {} occupancy{}.",
                     percent(kernel.occupancy), shares);
}

double overlap(const gpu::Trace& trace) {
  // The spans of one stream never overlap, so the number of spans under way is the number of busy streams.
  std::vector<std::pair<double, int>> changes;
  for (const gpu::Span& span : trace.spans) changes.insert(changes.end(), {{span.start, 1}, {span.end, -1}});
  std::ranges::sort(changes);
  double busy = 0;
  double shared = 0;
  int under_way = 0;
  for (double last = 0; const auto& [time, change] : changes) {
    if (under_way >= 1) busy += time - last;
    if (under_way >= 2) shared += time - last;
    under_way += change;
    last = time;
  }
  return busy > 0 ? shared / busy : 0;
}

}  // namespace warpscope
