#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "gpu/ceilings.hpp"
#include "gpu/device.hpp"
#include "gpu/trace.hpp"

// What races measured. It is plain data that names what ran, so it can come from another machine.
namespace warpscope {

// A few steps on the device, with the input's way there and the result's way back.
struct Profile {
  std::int64_t steps = 0;
  gpu::Trace upload;
  gpu::Trace compute;
  gpu::Trace download;
};

struct RaceResult {
  enum class Outcome {
    verified,    // equal to `reference` on a small job, and to another implementation at this size
    unverified,  // right on the small job, but no other implementation could run this size
    wrong,       // it gets no time
    skipped,
  };

  std::string implementation;
  Where where = Where::host;
  Values knobs;
  Outcome outcome = Outcome::skipped;
  std::string note;  // the cross-check, the fault, or the reason

  std::int64_t steps = 0;  // that `median_seconds` is the time of
  std::int64_t steps_per_sample = 0;
  int samples = 0;
  double median_seconds = 0;
  double spread = 0;  // the interquartile range over the median
  double items_per_second = 0;
  double setup_seconds = 0;     // writing the starting state
  double upload_seconds = 0;    // copying the input, or a state, from the host
  double download_seconds = 0;  // bringing the result to the host
  double memory_bytes = 0;
  Cost cost;
  std::optional<Profile> profile;
  std::shared_ptr<const Json> report;  // of the result, if the job has an end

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

  // The wanted one if it has a time, or else the first that has. Null if none has.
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
  KnobAxis down;            // one nameless value if there is only one knob
  Measurement measurement;  // its results are in reading order
};

struct Machine {
  std::string cpu;
  std::optional<gpu::Device> gpu;
  std::string no_gpu;  // why there is none
  std::optional<gpu::Ceilings> ceilings;
  std::string date;
  Values versions;

  [[nodiscard]] const std::string& name() const { return gpu ? gpu->name : cpu; }
};

// This one, today, without the ceilings.
Machine this_machine(const gpu::Probe& probe);

struct Report {
  Machine machine;
  std::vector<Measurement> measurements;
  std::vector<SizeSweep> size_sweeps;
  std::vector<KnobSweep> knob_sweeps;
};

}  // namespace warpscope
