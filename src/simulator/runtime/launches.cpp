#include "simulator/runtime/launches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/integers.hpp"
#include "simulator/runtime/launch_race.hpp"

namespace warpscope::simulator::runtime {
namespace {

constexpr auto progress_interval = std::chrono::milliseconds(250);

Extent extent_of(const dim3& size) { return {size.x, size.y, size.z}; }

// Sizes are shown as the ints that programs compute them in, so that a negative one reads as such.
std::string size_text(const dim3& size) {
  const auto text = [](unsigned side) { return fmt::to_string(fmt::group_digits(static_cast<int>(side))); };
  if (size.z != 1) return fmt::format("{} × {} × {}", text(size.x), text(size.y), text(size.z));
  return size.y != 1 ? fmt::format("{} × {}", text(size.x), text(size.y)) : text(size.x);
}

// The three functions below say why a card refuses a launch. The text is empty if it does not.
std::string objection_to_sides(const dim3& size, const int (&limits)[3], std::string_view whole,
                               std::string_view parts) {
  const unsigned sides[]{size.x, size.y, size.z};
  for (int axis = 0; axis < 3; ++axis) {
    const auto side = static_cast<int>(sides[axis]);
    if (side >= 1 && side <= limits[axis]) continue;
    return fmt::format("The {} has {} {}, but a card needs from 1 to {} along {}.", whole, size_text(size), parts,
                       fmt::group_digits(limits[axis]), "xyz"[axis]);
  }
  return {};
}

std::string objection_to_shape(const dim3& grid, const dim3& block, const cudaDeviceProp& card) {
  std::string objection = objection_to_sides(block, card.maxThreadsDim, "block", "threads");
  if (objection.empty() && extent_of(block).count() > card.maxThreadsPerBlock) {
    objection = fmt::format("The block has {} = {} threads, but a card allows at most {}.", size_text(block),
                            fmt::group_digits(extent_of(block).count()), fmt::group_digits(card.maxThreadsPerBlock));
  }
  return objection.empty() ? objection_to_sides(grid, card.maxGridSize, "grid", "blocks") : objection;
}

std::string objection_to_launch(const LaunchRequest& request, const KernelFacts& facts, const cudaDeviceProp& card,
                                const cudaFuncAttributes& attributes) {
  const dim3& grid = request.grid;
  const dim3& block = request.block;
  if (std::string objection = objection_to_shape(grid, block, card); !objection.empty()) {
    // NOLINTNEXTLINE(readability-suspicious-call-argument): it tries them the other way round
    if (objection_to_shape(block, grid, card).empty() && extent_of(grid).count() >= warp_size)
      objection += " The grid and the block look swapped: the order is <<<blocks, threads>>>.";
    if (grid.x == 0 || grid.y == 0 || grid.z == 0)
      objection += " To round a division up, write (n + threads - 1) / threads.";
    return objection;
  }
  if (facts.max_threads && extent_of(block).count() > *facts.max_threads) {
    return fmt::format("The block has {} threads, but the kernel's __launch_bounds__ allow at most {}.",
                       size_text(block), *facts.max_threads);
  }
  if (facts.required_threads) {
    const dim3 required((*facts.required_threads)[0], (*facts.required_threads)[1], (*facts.required_threads)[2]);
    if (extent_of(required) != extent_of(block))
      return fmt::format("The block has {} threads, but the kernel requires {}.", size_text(block),
                         size_text(required));
  }
  if (std::cmp_greater(request.shared_bytes, attributes.maxDynamicSharedSizeBytes)) {
    return fmt::format(
        "The launch asks for {} of dynamic shared memory, but this kernel may have at most {}. cudaFuncSetAttribute "
        "can raise that to {}.",
        bytes_text(request.shared_bytes), bytes_text(attributes.maxDynamicSharedSizeBytes),
        bytes_text(card.sharedMemPerBlockOptin - attributes.sharedSizeBytes));
  }
  return {};
}

void check_launch(Runtime& runtime, const LaunchRequest& request, const KernelFacts& facts) {
  const cudaFuncAttributes attributes = runtime.modules.attributes(request.stub);
  // CUDA 13 gives this error where earlier versions gave cudaErrorInvalidConfiguration.
  cudaError_t error = cudaErrorInvalidValue;
  std::string objection = objection_to_launch(request, facts, runtime.backend->properties(), attributes);
  if (objection.empty() && extent_of(request.block).count() > attributes.maxThreadsPerBlock) {
    error = cudaErrorLaunchOutOfResources;
    objection = fmt::format("The block has {} threads, but with {} registers each, this card has room for only {}.",
                            size_text(request.block), attributes.numRegs, attributes.maxThreadsPerBlock);
  }
  if (objection.empty()) return;
  runtime.report({.code = Code::launch_refused,
                  .text = fmt::format("The launch fails with {}, so the kernel does not run. {}",
                                      NVIDIAS(runtime.cudart, cudaGetErrorName)(error), objection),
                  .kernel = facts.name,
                  .places = {{.call = runtime.call(), .note = "this launch is refused"}}});
  throw Failure(error);
}

std::vector<std::byte> packed_arguments(const KernelFacts& facts, void** arguments) {
  require(arguments != nullptr || facts.parameters.empty(), cudaErrorInvalidValue,
          "The kernel has parameters, but the list of arguments is a null pointer.");
  std::vector<std::byte> packed(facts.argument_bytes);
  for (const KernelFacts::Parameter& parameter : facts.parameters)
    std::memcpy(packed.data() + parameter.offset, *arguments++, parameter.bytes);
  return packed;
}

auto progress_sender(Reporter& reporter, const std::string& kernel) {
  return [&, last = std::chrono::steady_clock::now()](std::int64_t blocks_done, std::int64_t blocks) mutable {
    if (std::chrono::steady_clock::now() - last < progress_interval) return;
    last = std::chrono::steady_clock::now();
    reporter.send(Progress{kernel, blocks_done, blocks});
  };
}

void race_if_asked(Runtime& runtime, const LaunchRequest& request, std::int64_t number, const LaunchResult& replay) {
  if (!runtime.settings.on_card || std::ranges::count(runtime.settings.raced_launches, number) == 0) return;
  if (!replay.findings.empty() || replay.is_unsafe()) return;
  const SampledTime time = race_launch(runtime, request);
  runtime.reporter.send(RacedTime{number, time.median_seconds, time.spread, time.samples});
}

// In the window, someone waits for the picture after each change. A launch that is surely too large to replay whole
// gets less still, since each of its scattered blocks makes the replay fetch more of the card's memory.
std::int64_t budget_in_window(const Launch& launch) {
  constexpr std::int64_t fewest_instructions_a_warp = 8;
  const std::int64_t budget = launch.budget.value_or(0) / 8;
  const std::int64_t blocks = budget / fewest_instructions_a_warp / divide_up(launch.block.count(), warp_size);
  return launch.grid.count() > blocks ? budget / 16 : budget;
}

}  // namespace

void launch_kernel(Runtime& runtime, LaunchRequest request) {
  runtime.backend->pause();
  const Kernel& registered = runtime.modules.kernel(request.stub);
  const KernelId kernel = runtime.modules.id_of(registered);
  const KernelFacts& facts = runtime.device.facts(kernel);
  Stream& stream = runtime.streams.find(request.stream);
  runtime.capture.call = {.kind = CallReport::Kind::launch, .name = facts.name, .stream = stream.number};
  request.stream = stream.handle;
  check_launch(runtime, request, facts);
  if (runtime.has_fault()) return;  // a card drops the work that is queued behind a fault

  Launch launch{.grid = extent_of(request.grid),
                .block = extent_of(request.block),
                .dynamic_shared_bytes = static_cast<std::int64_t>(request.shared_bytes),
                .arguments = packed_arguments(facts, request.arguments),
                .deadline = runtime.deadline,
                .on_progress = progress_sender(runtime.reporter, facts.name)};
  launch.work = runtime.add_work(stream, facts.name);
  runtime.backend->prepare(request, facts, launch);
  if (launch.budget && !runtime.settings.capture_folder.empty()) launch.budget = budget_in_window(launch);
  runtime.early_accesses.before_work();
  const std::int64_t number = runtime.capture.call.launch = runtime.launch_count++;
  std::optional<LaunchCapture> captured = runtime.capture.begin_launch(number, registered, launch);
  const LaunchResult result = runtime.device.launch(kernel, launch);
  // A launch that ends the program never reaches a card, so its result there is its input.
  const bool ends_program = result.refusal || result.ending == Ending::time_limit;
  if (captured && (!runtime.settings.on_card || ends_program)) runtime.capture.end_launch(*captured);
  runtime.early_accesses.after_work(launch.work);

  runtime.reporter.send(LaunchReport{.kernel = facts.name,
                                     .grid = launch.grid,
                                     .block = launch.block,
                                     .shared_bytes = facts.static_shared_bytes + launch.dynamic_shared_bytes,
                                     .stream = stream.number,
                                     .call = runtime.call(),
                                     .simulated_blocks = result.simulated_blocks,
                                     .counters = result.counters,
                                     .lines = result.lines});
  for (const Finding& finding : result.findings) runtime.report(finding);
  if (ends_program) runtime.capture.end_call("", "", [&] { return runtime.call(); });
  if (result.refusal) runtime.reporter.refuse(*result.refusal);
  if (result.ending == Ending::time_limit) {
    runtime.reporter.hold_output(result);
    runtime.reporter.end_program(EXIT_FAILURE);
  }
  race_if_asked(runtime, request, number, result);
  runtime.set_fault(runtime.backend->complete(request, result));
  if (!captured || !runtime.settings.on_card) return;
  runtime.backend->pause();
  runtime.capture.end_launch(std::move(*captured));
  runtime.backend->resume();
}

}  // namespace warpscope::simulator::runtime
