#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "gpu/ceilings.hpp"
#include "gpu/device.hpp"
#include "gpu/trace.hpp"

// The results of races. A report is plain data that refers to workloads and implementations only by name, so it can be
// loaded from a file that another machine wrote.
namespace warpscope {

// Traces of a few steps on the device, of the input's upload, and of the result's download.
struct Profile {
  std::int64_t steps = 0;
  gpu::Trace upload;
  gpu::Trace compute;
  gpu::Trace download;
};

// How one candidate did in a race.
struct RaceResult {
  enum class Outcome {
    verified,    // equal to `reference` on a small job, and to another implementation at this size
    unverified,  // right on the small job, but no other implementation could run this size
    wrong,       // disagreed with another implementation, or failed; it gets no time
    skipped,     // cannot run this job here, or would be too slow
  };

  std::string implementation;
  Where where = Where::host;
  Values knobs;
  Outcome outcome = Outcome::skipped;
  std::string note;  // what it was cross-checked against, how it was wrong, or why it was skipped

  std::int64_t steps = 0;  // the number of steps that `median_seconds` covers
  std::int64_t steps_per_sample = 0;
  int samples = 0;
  double median_seconds = 0;
  double spread = 0;  // the interquartile range over the median
  double items_per_second = 0;
  double setup_seconds = 0;     // writing the starting state
  double upload_seconds = 0;    // copying the input, or a state, from the host
  double download_seconds = 0;  // bringing the result to the host
  double memory_bytes = 0;
  // As in Implementation. A report keeps them, since an implementation of the same name may differ in another version.
  std::string builds_on;
  std::string idea;
  Cost cost;
  std::optional<Profile> profile;
  std::shared_ptr<const Json> report;  // Workload::report() of the result, if the job has a last step

  [[nodiscard]] bool timed() const { return samples > 0; }
  [[nodiscard]] double step_seconds() const { return median_seconds / static_cast<double>(steps); }
  [[nodiscard]] double items_per_step() const { return items_per_second * step_seconds(); }
};

// One job's race.
struct Measurement {
  std::string workload;
  std::string job;
  std::string step_name;
  std::string rate_unit;
  gpu::Arithmetic arithmetic{};
  Values settings;
  std::vector<RaceResult> results;
  std::string wanted_baseline = "global";

  // The result that ratios are relative to: `wanted_baseline` if it has a time, or else the first result that has one.
  // Null if none has a time.
  [[nodiscard]] const RaceResult* baseline() const;
};

struct SizeSweep {
  std::string workload;
  std::vector<Measurement> measurements;  // from the smallest up
};

struct KnobAxis {
  std::string knob;
  std::vector<std::string> values;
};

// One implementation with each pair of values of two knobs.
struct KnobSweep {
  std::string implementation;
  KnobAxis across;
  KnobAxis down;            // has one empty value if only one knob is swept
  Measurement measurement;  // has a result for each pair, row by row
};

struct Machine {
  std::string cpu;
  std::optional<gpu::Device> gpu;
  std::string no_gpu;  // why there is no GPU
  std::optional<gpu::Ceilings> ceilings;
  std::string date;
  Values versions;

  [[nodiscard]] const std::string& name() const { return gpu ? gpu->name : cpu; }
};

// Describes this machine, with today's date. The ceilings are left out, since they have to be measured.
Machine this_machine(const gpu::Probe& probe);

struct Report {
  Machine machine;
  std::vector<Measurement> measurements;
  std::vector<SizeSweep> size_sweeps;
  std::vector<KnobSweep> knob_sweeps;
};

}  // namespace warpscope
