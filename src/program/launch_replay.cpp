#include "program/launch_replay.hpp"

#include <chrono>

#include "core/child.hpp"
#include "core/error.hpp"

namespace warpscope::program {

// As a variable, all of it counts as written. The run itself has made the findings.
simulator::Region LaunchReplay::region_of(const simulator::ArrayState& state) {
  const Array& array = recording_.arrays[state.array];
  const auto fetch = [this, &array, contents = state.contents](simulator::Address from, std::span<std::byte> bytes) {
    try {
      recording_.read(contents, static_cast<std::int64_t>(from - array.address), bytes);
    } catch (const MachineError&) {
      failure_ = std::current_exception();
    }
  };
  return {.kind = simulator::Region::Kind::variable,
          .address = array.address,
          .bytes = array.bytes,
          .name = array.name,
          .fetch = fetch};
}

LaunchReplay::LaunchReplay(const Recording& recording, std::int64_t number, int threads)
    : recording_(recording), device_({threads, recording.report.capture.library_folders}) {
  const simulator::LaunchCapture& capture = *recording.capture_of(number);
  // All the arrays come first, so that the module's own data, such as printf's formats, goes elsewhere.
  for (const simulator::ArrayState& state : capture.before) device_.add(region_of(state));
  const int module = device_.load(recording.module(capture.module), [&](const ptx::Variable& variable) {
    const auto found = std::ranges::find_if(capture.before, [&](const simulator::ArrayState& state) {
      const Array& array = recording.arrays[state.array];
      return array.module == capture.module && array.symbol == variable.name;
    });
    return found == capture.before.end() ? std::nullopt : std::optional(region_of(*found));
  });
  const std::optional<simulator::KernelId> kernel = device_.kernel(module, capture.symbol);
  if (!kernel) throw MachineError("the recording lacks the kernel's code; run the program again");
  kernel_ = *kernel;

  const std::span arguments = std::as_bytes(std::span(capture.arguments));
  launch = {.grid = recording.report.launches[number].grid,
            .block = recording.report.launches[number].block,
            .dynamic_shared_bytes = capture.dynamic_shared_bytes,
            .arguments = {arguments.begin(), arguments.end()}};
}

simulator::LaunchResult LaunchReplay::run(double seconds, const std::stop_token& stop) {
  simulator::Launch limited = launch;
  limited.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(std::llround(1e3 * seconds));
  limited.on_progress = [&](std::int64_t done, std::int64_t blocks) {
    if (stop.stop_requested()) throw Cancelled();
    if (launch.on_progress) launch.on_progress(done, blocks);
  };
  simulator::LaunchResult result = device_.launch(kernel_, limited);
  if (failure_) std::rethrow_exception(failure_);
  for (simulator::LineCounters& line : result.lines) {
    line.file = recording_.file_name(line.file);
    if (line.file.empty()) line.line = 0;
  }
  return result;
}

}  // namespace warpscope::program
