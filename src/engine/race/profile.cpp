#include "engine/race/profile.hpp"

#include <optional>
#include <utility>

#include "engine/model/open_fields.hpp"
#include "engine/report/diagnosis.hpp"
#include "engine/report/evidence.hpp"
#include "engine/warps/twin.hpp"
#include "gpu/simulated/errors.hpp"

namespace warpscope {
namespace {

// Appends the copies of one kind from `more` to `trace`, with no gaps, since the time between them is not transfer
// time.
void append_copies(gpu::Trace& trace, const gpu::Trace& more, gpu::Span::Kind kind) {
  for (gpu::Span span : more.spans) {
    if (span.kind != kind) continue;
    span.end += trace.seconds - span.start;
    span.start = std::exchange(trace.seconds, span.end);
    ++trace.operations;
    if (trace.spans.size() < gpu::Trace::most_spans) trace.spans.push_back(span);
  }
  trace.seconds_to_device += more.seconds_to_device;
  trace.seconds_to_host += more.seconds_to_host;
}

std::vector<Region> stored_bands(const Runner& runner, std::size_t field) {
  const Run& run = runner.run();
  return bands_of_either(run, run, field, runner.problem().fields[field].type, run.bounds(field));
}

// Traces what it would take to upload the state from the host. An evolving state may have been generated on the device,
// in which case starting the run shows no upload.
gpu::Trace upload_state(const Runner& runner, Context& context) {
  gpu::Trace result;
  const Problem& problem = runner.problem();
  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  for (std::size_t field = 0; field < problem.fields.size(); ++field) {
    for (const Region& region : stored_bands(runner, field)) {
      const Band on_host = context.bring(runner.run().read(field, region, scratch), Where::host, scratch);
      const MutableBand on_device = second_scratch->band(Where::device, on_host.type, region);
      append_copies(result, gpu::trace(context.stream(), [&] { context.copy(on_device, on_host); }),
                    gpu::Span::Kind::to_device);
    }
  }
  return result;
}

}  // namespace

void download(const Runner& runner, Context& context) {
  const Problem& problem = runner.problem();
  BorrowedScratch scratch(context);
  for (std::size_t field = 0; field < problem.fields.size(); ++field) {
    for (const Region& region : stored_bands(runner, field)) {
      context.bring(runner.run().read(field, region, scratch), Where::host, scratch);
    }
  }
}

Cost count(const Workload& workload, const Candidate& candidate, const std::shared_ptr<const Problem>& problem,
           Profile& profile, Context& context, std::int64_t max_items) {
  constexpr double seconds_a_sample = 2;
  Runner runner(workload, candidate, problem, context);
  runner.rewind();
  gpu::Counts counts;
  try {
    counts = count_steps(runner, profile.steps, max_items, seconds_a_sample, context);
  } catch (const gpu::CannotSimulate& error) {
    return {.model = std::string("It was not counted, because ") + error.what()};
  }
  Cost cost{.model = counts.sampled ? "The simulator counted a sample of its blocks"
                                    : "The simulator counted all its blocks"};
  for (gpu::KernelCounts& counted : counts.kernels) {
    counted.scale(problem->items_per_step / counts.items);
    cost.bytes += counted.distinct_bytes;
    // A worker's trace knows its kernels only by name.
    const bool has_own_name = std::ranges::count(counts.kernels, counted.name, &gpu::KernelCounts::name) == 1;
    const auto traced = std::ranges::find_if(profile.compute.kernels, [&](const gpu::KernelFacts& facts) {
      return facts.kernel == nullptr ? has_own_name && facts.name == counted.name : facts.kernel == counted.kernel;
    });
    if (traced != profile.compute.kernels.end()) traced->counts = with_costliest_lines(counted);
  }
  cost.operations =
      cost.instructions.emplace(lane_slots(counts.total())).at(static_cast<std::size_t>(workload.about().arithmetic));
  return cost;
}

Profile profile(const Workload& workload, const Candidate& candidate, const std::shared_ptr<const Problem>& problem,
                std::int64_t steps, Context& context, std::int64_t max_items, GpuLock* gpu_lock) {
  const auto take_turn = [&] { return gpu_lock != nullptr ? gpu_lock->lock_for_timing() : GpuLock::Guard(); };
  Profile result{steps};
  std::optional<Runner> started;
  const auto start = [&] { started.emplace(workload, candidate, problem, context).rewind(); };
  append_copies(result.upload, gpu::trace(context.stream(), start), gpu::Span::Kind::to_device);
  Runner& runner = started.value();  // NOLINT(bugprone-unchecked-optional-access): start() has made it
  if (workload.stepping().keeps_state() && runner.run().where() == Where::device) {
    append_copies(result.upload, upload_state(runner, context), gpu::Span::Kind::to_device);
  }

  const std::int64_t target = problem->first_step + steps;
  const auto compute = [&] {
    while (runner.step() < target) runner.advance_items(target, max_items);
  };
  compute();  // loads the kernels that this number of steps needs
  runner.rewind();
  context.finish(Where::device);
  {
    const GpuLock::Guard turn = take_turn();
    result.compute = runner.run().record_trace(compute, context);
  }
  runner.require_no_failure();
  const GpuLock::Guard turn = take_turn();
  append_copies(result.download, gpu::trace(context.stream(), [&] { download(runner, context); }),
                gpu::Span::Kind::to_host);
  return result;
}

}  // namespace warpscope
