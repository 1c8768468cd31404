#include "engine/report/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/report/evidence.hpp"

namespace warpscope {
namespace {

constexpr double near_ceiling = 0.6;
// An empty kernel, timed between two CUDA events, takes about half of this.
constexpr double launch_bound_seconds = 10e-6;

// A kernel's use of one of the card's ceilings.
struct Pressure {
  std::string resource;  // as the subject of a sentence
  double share = 0;
  std::string evidence;
};

Pressure greatest_pressure(const gpu::KernelCounts& counts, double seconds, const gpu::Ceilings& ceilings) {
  const auto share_of = [&](double amount, double per_second) {
    return per_second > 0 ? amount / seconds / per_second : 0;
  };
  std::vector<Pressure> all;
  const double bandwidth = share_of(counts.distinct_bytes, ceilings.copy_bytes_per_second);
  all.push_back({"Memory bandwidth", bandwidth,
                 fmt::format("its sectors come at {} of a copy's rate, and {}", percent(bandwidth),
                             costliest_line(counts, measures::sectors))});

  // A multiprocessor makes one pass over memory in the cycle in which it does 64 LOP3.
  constexpr double logic_a_pass = 64;
  const double passes =
      share_of(static_cast<double>(measures::memory_passes(counts.total)), ceilings.logic_per_second / logic_a_pass);
  all.push_back({"The load and store unit", passes,
                 fmt::format("its requests take {} of that unit's cycles, and {}", percent(passes),
                             costliest_line(counts, measures::memory_passes))});

  constexpr std::array names{"Integer arithmetic", "Float arithmetic", "Double arithmetic"};
  for (std::size_t kind = 0; kind < names.size(); ++kind) {
    const auto arithmetic = static_cast<gpu::Arithmetic>(kind);
    const double share = share_of(lane_slots(counts.total).at(kind), ceilings.per_second(arithmetic));
    all.push_back({names.at(kind), share,
                   fmt::format("those PTX instructions run at {} of the card's {} rate{}, and {}", percent(share),
                               name_of(arithmetic), share > 1 ? " (the assembler merges some)" : "",
                               costliest_line(counts, measures::arithmetic.at(kind)))});
  }
  return std::ranges::max(all, {}, &Pressure::share);
}

// For a kernel with no counts of its own. A model is of a whole step, so it says something about one kernel only if
// that takes at least half of the step's time.
std::optional<Pressure> modelled_pressure(const gpu::KernelFacts& kernel, const RaceResult& result,
                                          const Measurement& measurement, const Machine& machine) {
  const std::optional<RooflinePoint> point = roofline_point(result, measurement, machine);
  if (!point || !result.profile) return std::nullopt;
  double seconds = 0;
  for (const gpu::KernelFacts& each : result.profile->compute.kernels) seconds += each.launches * each.seconds_a_launch;
  if (kernel.launches * kernel.seconds_a_launch < seconds / 2) return std::nullopt;
  if (point->share_of_bandwidth >= point->share_of_arithmetic) {
    return Pressure{"Memory bandwidth", point->share_of_bandwidth,
                    fmt::format("by the model it moves {} of what a copy does", percent(point->share_of_bandwidth))};
  }
  return Pressure{"Arithmetic", point->share_of_arithmetic,
                  fmt::format("by the model it runs at {} of the card's {} rate", percent(point->share_of_arithmetic),
                              name_of(point->arithmetic))};
}

// A model leaves out repeated loads and the work of addressing, so those are what remains when it shows no limit.
std::string remainder_by_model(const gpu::KernelFacts& kernel, const RaceResult& result, const Measurement& measurement,
                               const Machine& machine) {
  const std::optional<RooflinePoint> point = roofline_point(result, measurement, machine);
  const std::string shares = point
                                 ? fmt::format(", yet a step uses {} of the bandwidth and {} of the arithmetic",
                                               percent(point->share_of_bandwidth), percent(point->share_of_arithmetic))
                                 : "";
  return fmt::format("Loads and addressing are the likely limit: it fills the card at {} occupancy{}",
                     percent(kernel.occupancy), shares);
}

std::optional<Pressure> pressure_on(const gpu::KernelFacts& kernel, const RaceResult& result,
                                    const Measurement& measurement, const Machine& machine) {
  if (!kernel.counts) return modelled_pressure(kernel, result, measurement, machine);
  if (!machine.ceilings || !result.profile || kernel.launches * kernel.seconds_a_launch <= 0) return std::nullopt;
  const double step_seconds = kernel.launches * kernel.seconds_a_launch / static_cast<double>(result.profile->steps);
  return greatest_pressure(*kernel.counts, step_seconds, *machine.ceilings);
}

// Why the card may have too few warps to cover their waits, as a sentence with no end. Empty if it has enough.
std::string shortage_of_warps(const gpu::KernelFacts& kernel, const Machine& machine) {
  const std::int64_t room = machine.gpu ? std::int64_t{machine.gpu->multiprocessors} * kernel.resident_blocks : 0;
  if (2 * kernel.blocks < room) {
    return fmt::format("Too little work limits it: it has {} blocks, and the card holds {}",
                       format_count(kernel.blocks), format_count(room));
  }
  if (kernel.occupancy < 0.5) {
    return fmt::format(
        "Latency is the likely limit: its {} {} it to {} occupancy, which leaves few warps to cover a wait",
        kernel.occupancy_limit, kernel.occupancy_limit == "registers" ? "hold" : "holds", percent(kernel.occupancy));
  }
  return {};
}

}  // namespace

const char* name_of(gpu::Arithmetic arithmetic) {
  if (arithmetic == gpu::Arithmetic::logic) return "logic";
  return arithmetic == gpu::Arithmetic::fp32 ? "fp32" : "fp64";
}

std::optional<RooflinePoint> roofline_point(const RaceResult& result, const Measurement& measurement,
                                            const Machine& machine) {
  const Cost& cost = result.cost;
  if (!result.timed() || !machine.ceilings || cost.bytes <= 0 || machine.ceilings->copy_bytes_per_second <= 0)
    return std::nullopt;
  std::optional<RooflinePoint> nearest;
  for (const gpu::Arithmetic kind : {gpu::Arithmetic::logic, gpu::Arithmetic::fp32, gpu::Arithmetic::fp64}) {
    const double modelled = kind == measurement.arithmetic ? cost.operations : 0;
    const double operations = cost.instructions ? cost.instructions->at(static_cast<std::size_t>(kind)) : modelled;
    const double most = machine.ceilings->per_second(kind);
    if (operations <= 0 || most <= 0) continue;
    const double rate = operations / result.step_seconds();
    if (nearest && nearest->share_of_arithmetic >= rate / most) continue;
    nearest = {operations / cost.bytes, rate,
               cost.bytes / result.step_seconds() / machine.ceilings->copy_bytes_per_second, rate / most, kind};
  }
  return nearest;
}

std::string what_limits(const gpu::KernelFacts& kernel, const RaceResult& result, const Measurement& measurement,
                        const Machine& machine) {
  if (kernel.seconds_a_launch > 0 && kernel.seconds_a_launch < launch_bound_seconds) {
    return fmt::format("Launching limits it: a launch is over in {}.", format_duration(kernel.seconds_a_launch));
  }
  const std::optional<Pressure> pressure = pressure_on(kernel, result, measurement, machine);
  const std::string waste = kernel.counts ? waste_in(*kernel.counts) : "";
  const std::string ending = waste.empty() ? "." : ". Also, " + waste + ".";
  if (pressure && pressure->share >= near_ceiling)
    return fmt::format("{} limits it: {}{}", pressure->resource, pressure->evidence, ending);

  std::string cause = shortage_of_warps(kernel, machine);
  if (cause.empty() && kernel.local_bytes > 0) {
    cause =
        fmt::format("Latency is the likely limit: each thread keeps {} bytes in local memory, which is off the chip",
                    format_count(kernel.local_bytes));
  }
  if (!kernel.counts) return (cause.empty() ? remainder_by_model(kernel, result, measurement, machine) : cause) + ".";
  if (cause.empty())
    cause =
        fmt::format("Latency is the likely limit, though it fills the card at {} occupancy", percent(kernel.occupancy));
  if (pressure) cause += fmt::format(". {} is the nearest ceiling: {}", pressure->resource, pressure->evidence);
  return cause + ending;
}

std::string worth_of_idea(const RaceResult& result, const Measurement& measurement) {
  if (result.builds_on.empty()) return {};
  const auto base = std::ranges::find(measurement.results, result.builds_on, &RaceResult::implementation);
  if (base == measurement.results.end() || !base->timed() || !result.timed())
    return fmt::format("{}, plus {}", result.builds_on, result.idea);
  return fmt::format("{} {}, for {}", format_ratio(result.items_per_second / base->items_per_second), result.builds_on,
                     result.idea);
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
