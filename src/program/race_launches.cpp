#include "program/race_launches.hpp"

#include <fmt/format.h>

#include <atomic>

#include "core/host.hpp"
#include "core/text.hpp"
#include "engine/report/evidence.hpp"
#include "inspect/build.hpp"
#include "inspect/inspect.hpp"
#include "program/constants.hpp"
#include "program/launch_replay.hpp"

namespace warpscope::program {
namespace {

Measurement measurement_of_launches(const std::string& baseline) {
  return {.workload = "program", .step_name = "launch", .rate_unit = "launches/s", .wanted_baseline = baseline};
}

inspect::Report run_again(Request request, std::vector<std::int64_t> raced, const Monitor& monitor) {
  request.options.capture_folder.clear();
  request.options.raced_launches = std::move(raced);
  return inspect::inspect_program(request.program, request.options, {}, monitor.stop);
}

RaceResult result_in(const inspect::Report& report, std::int64_t launch, const std::string& kernel,
                     const std::string& name) {
  using Outcome = RaceResult::Outcome;
  RaceResult result{.implementation = name, .where = Where::device};
  if (!report.status) {
    result.note = report.diagnostics.empty() ? report.ending() : report.diagnostics.front().text;
    return result;
  }
  const auto finding = std::ranges::find(report.findings, kernel, &inspect::Finding::kernel);
  const auto time = report.capture.times.find(launch);
  if (finding != report.findings.end() || report.status != 0) {
    result.outcome = Outcome::wrong;
    result.note = finding != report.findings.end() ? finding->text : report.ending();
  } else if (time == report.capture.times.end() || time->second.median_seconds <= 0 ||
             launch >= std::ssize(report.launches) || report.launches[launch].kernel != kernel) {
    result.note =
        report.findings.empty() ? "this run of the program did not make the launch" : report.findings.front().text;
  } else {
    result.outcome = report.findings.empty() ? Outcome::verified : Outcome::unverified;
    result.note =
        report.findings.empty() ? "the program returned 0, with no finding" : "the program has a finding elsewhere";
    result.steps = result.steps_per_sample = 1;
    result.samples = time->second.samples;
    result.median_seconds = time->second.median_seconds;
    result.spread = time->second.spread;
    result.items_per_second = 1 / result.median_seconds;
  }
  return result;
}

// Counts a sample of the blocks, as a race of the built-in kernels does.
void count_cost(const RacedLaunch& raced, RaceResult& result, const Monitor& monitor) {
  constexpr std::int64_t budget = 1'000'000;
  constexpr double most_seconds = 5;
  if (!result.timed() || raced.recording->capture_of(raced.launch) == nullptr) return;
  LaunchReplay replay(*raced.recording, raced.launch);
  replay.launch.budget = budget;
  replay.launch.measures_footprints = true;
  const simulator::LaunchResult sample = replay.run(most_seconds, monitor.stop);
  if (sample.ending != simulator::Ending::finished || sample.simulated_blocks == 0) return;

  const double scale = static_cast<double>(replay.launch.grid.count()) / static_cast<double>(sample.simulated_blocks);
  result.cost.bytes = gpu::distinct_bytes_of(sample, scale);
  for (const simulator::RegionFootprint& region : sample.footprints)
    result.memory_bytes += static_cast<double>(region.region_bytes);
  for (double& slots : result.cost.instructions.emplace(lane_slots(sample.counters))) slots *= scale;
  result.cost.model =
      scale > 1 ? "The simulator counted a sample of its blocks" : "The simulator counted all its blocks";
}

// A constant may change how many launches come first, so a run without timing finds the launch again if it has moved.
RaceResult time_variant(const Request& request, const RacedLaunch& raced, const Monitor& monitor) {
  const LaunchName name = name_of_launch(raced.recording->report, raced.launch);
  inspect::Report report = run_again(request, {raced.launch}, monitor);
  const std::int64_t launch = find_launch(report, name);
  const std::string kernel = launch < 0 ? name.kernel : report.launches[launch].kernel;
  if (launch >= 0 && launch != raced.launch) report = run_again(request, {launch}, monitor);
  return result_in(report, launch, kernel, raced.name);
}

// The builds share the cores, and leave their objects in the cache for the runs.
void build_all(const std::vector<Request>& requests, const Monitor& monitor) {
  const inspect::Toolchain toolchain = inspect::find_toolchain(monitor.stop);
  std::atomic<int> done = 0;
  monitor.on_progress("compiling", 0);
  parallel_ranges(std::ssize(requests), 1, [&](std::int64_t begin, std::int64_t end) {
    for (const Request& request : std::span(requests).subspan(begin, end - begin)) {
      const inspect::Build build(request.program, toolchain, request.options, monitor.stop);
      monitor.on_progress("compiling", ++done / static_cast<double>(requests.size()));
    }
  });
}

}  // namespace

Report race_launches(const std::vector<RacedLaunch>& launches, const gpu::Probe& probe, const Monitor& monitor) {
  Report report{this_machine(probe), {measurement_of_launches(launches.at(0).name)}};
  std::map<int, inspect::Report> runs;
  for (double done = 0; const RacedLaunch& raced : launches) {
    monitor.on_progress(raced.name, done++ / static_cast<double>(launches.size()));
    const Recording& recording = *raced.recording;
    if (!runs.contains(recording.serial)) {
      std::vector<std::int64_t> numbers;
      for (const RacedLaunch& other : launches) {
        if (other.recording == raced.recording) numbers.push_back(other.launch);
      }
      runs[recording.serial] = run_again(recording.request, numbers, monitor);
    }
    count_cost(
        raced,
        report.measurements.front().results.emplace_back(result_in(
            runs[recording.serial], raced.launch, recording.report.launches.at(raced.launch).kernel, raced.name)),
        monitor);
  }
  monitor.on_progress("the card's ceilings", std::nullopt);
  if (probe.device) report.machine.ceilings = gpu::measure_ceilings(*probe.device, gpu::Stream());
  return report;
}

KnobSweep sweep_constants(const RacedLaunch& launch, const KnobAxis& across, const KnobAxis& down,
                          const Monitor& monitor) {
  std::vector<Request> requests;
  std::vector<Values> settings;
  for (const std::string& row : down.values) {
    for (const std::string& column : across.values) {
      Values& setting = settings.emplace_back(Values{{across.knob, column}});
      if (!down.knob.empty()) setting.set(down.knob, row);
      ConstantValues values;
      for (const auto& [name, text] : setting.entries()) {
        const std::optional<double> value = parse_real(to_text(text));
        if (!value)
          throw BadInput(
              fmt::format("{} cannot be {}; give numbers, with commas between them", name, quote(to_text(text))));
        values[name] = *value;
      }
      Request& request = requests.emplace_back(launch.recording->request);
      for (auto& [file, text] : request.program.texts)
        text = with_values(text, values, definitions_of(request.program, request.options));
    }
  }
  build_all(requests, monitor);

  KnobSweep sweep{launch.name, across, down, measurement_of_launches(launch.name)};
  for (std::size_t index = 0; index < requests.size(); ++index) {
    monitor.on_progress(to_text(settings[index]), static_cast<double>(index) / static_cast<double>(requests.size()));
    sweep.measurement.results.emplace_back(time_variant(requests[index], launch, monitor)).knobs = settings[index];
  }
  return sweep;
}

}  // namespace warpscope::program
