#pragma once

#include <any>
#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <stop_token>
#include <string>
#include <vector>

#include "core/files/embedded.hpp"
#include "core/parameter.hpp"
#include "engine/model/implementation.hpp"
#include "engine/model/output.hpp"
#include "engine/model/run.hpp"
#include "engine/model/stepping.hpp"
#include "gpu/arithmetic.hpp"

namespace warpscope {

struct Canvas;
struct View;

using Json = nlohmann::ordered_json;

// A named set of parameter values: a preset, or a case to verify or to race.
struct Job {
  std::string name;
  Values values;
};

// A workload's ready-made jobs. `where` says whether the host or the device will run them, so that sizes can suit.
struct JobLists {
  // The window's list of setups. It opens on the first.
  std::vector<Job> (*presets)(Where where) = nullptr;

  // What `bench` times when it is given no job.
  std::vector<Job> (*bench)(Where where) = nullptr;

  // What `verify` checks: awkward cases that `reference` computes quickly. Each must have a last step.
  std::vector<Job> (*verify)() = nullptr;

  // One such case that resembles `problem`. A race checks each candidate on it before timing it.
  Values (*small_like)(const Problem& problem) = nullptr;

  // Cases like `problem`, from tiny to far beyond a GPU's L2, each with about four times the items of the last.
  std::vector<Job> (*size_sweep)(const Problem& problem) = nullptr;

  // The simulator is far slower than a card, so it has presets and cases to verify of its own, and
  // the window chooses it only for a problem that is about as small as they are.
  std::vector<Job> (*simulated_presets)() = nullptr;
  std::vector<Job> (*simulated_verify)() = nullptr;
  bool (*suits_simulator)(const Problem& problem) = nullptr;
};

// How a scene stays true to its input files, which it names and does not copy. A workload needs this if its scenes hold
// something that makes sense only with the same input, such as a level for each gene of a network.
struct SceneInput {
  // A digest of what was read from the files. Empty if the problem does not depend on any in that way.
  std::string (*digest)(const Problem& problem) = nullptr;

  // Set this if a saved state is all that a run needs. It gives the settings that take the place of the input file, if
  // that has changed or gone, for a run that starts at `first_step`.
  Values (*stand_in)(const Problem& problem, std::int64_t first_step) = nullptr;
};

// What lets a command leave CUDA unstarted when the CPU would finish the job sooner.
struct HostEstimate {
  // Roughly how long the fastest CPU implementation would take on one core. Without this, the GPU is always used.
  double (*core_seconds)(const Problem& problem) = nullptr;

  // If the input is still being read after this long, the job is taken to be large, and CUDA starts meanwhile.
  double patience_seconds = 0.02;
};

// A number that sums up a state, and that the window plots.
struct Reading {
  std::string name;
  std::string unit;
};

// One computation, with all its implementations. This is all that the engine, the window and the command line know of
// it: a workload gets its command, its tab, comparing, racing and scenes from what it declares here.
//
// Derive a class that passes a Description to the constructor, and overrides prepare(), paint() and report(). The other
// virtual functions have defaults. tests/support/ripple.cpp is a whole small workload to copy.
class Workload {
 public:
  struct Description {
    std::string name;              // of its command: "life"
    std::string title;             // of its tab: "Life"
    std::string summary;           // one line for --help
    std::string step_name;         // "generation"
    std::string rate_unit;         // "cell-updates/s"
    std::string item_name;         // "cell": what a Decomposition shares out among the threads
    std::string counted_item;      // what Problem::items_per_step counts, if that is not the same: "value"
    gpu::Arithmetic arithmetic{};  // the kind of instruction that a Cost counts
    const Stepping* stepping = &one_shot();

    // For a one-shot workload: one launch may compute several steps, so its speed depends on the steps a frame.
    bool joins_steps = false;

    // The picture shows the problem and not the result, so the window paints it once for all panes.
    bool panes_look_alike = false;

    // The world is the plane that the camera moves over. Set this if the picture shows the fields themselves there, one
    // element to a unit: hovering, the difference map and the work overlay then lie on the picture. A field that is
    // taller than the world is taken to be several planes of the world's height, one under another.
    bool world_is_field = false;

    std::vector<Reading> readings;        // what the numbers of take_readings() are
    std::vector<std::string> extensions;  // of the files that it opens; "/" stands for a folder
    std::vector<Parameter> parameters;    // each becomes a flag, a control in the window and a key of scenes
    std::vector<Parameter> look;          // settings that change only the picture; their values are in View::look
    std::vector<Implementation> implementations;  // `reference` comes first
    JobLists jobs;
    std::vector<Output> outputs;  // the result, with the flag `out`, comes first
    SceneInput scene_input;
    HostEstimate host_estimate;
    // A parameter that the window's tools edit, such as the list of samples that were moved by hand. The window guards
    // it as it guards edits of a state. A problem's settings must lack it while there are no such edits.
    std::string edited_setting;
    EmbeddedFiles files;  // holds each implementation's `sources`, and the parts of teaching.hpp
  };

  explicit Workload(Description description) : description_(std::move(description)) {}
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  [[nodiscard]] const Description& about() const { return description_; }
  [[nodiscard]] const Implementation& reference() const { return description_.implementations.front(); }
  // Throws BadInput, listing the names that there are.
  [[nodiscard]] const Implementation& implementation(std::string_view name) const;
  [[nodiscard]] const Stepping& stepping() const { return *description_.stepping; }
  [[nodiscard]] const JobLists& jobs() const { return description_.jobs; }
  [[nodiscard]] const Output& result_output() const { return description_.outputs.front(); }

  // Whether the window can hold work of the user's that is not saved.
  [[nodiscard]] bool takes_edits() const { return stepping().keeps_state() || !description_.edited_setting.empty(); }

  // False for an implementation that was added to a pane from outside, such as a user's kernel.
  [[nodiscard]] bool lists(const Implementation& implementation) const;

  // The first parameter with that role, or null.
  [[nodiscard]] const Parameter* parameter(Parameter::Role role) const;

  // Makes a problem from the values that the user gave: checks them, fills in defaults, and reads the files that they
  // name. Throws BadInput. It may be called on any thread, and a long read should end early once `stop` is set.
  [[nodiscard]] virtual std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const = 0;

  // Like prepare(), for a change in the window. Override it to reuse what `previous` has already read.
  [[nodiscard]] virtual std::shared_ptr<const Problem> adjust(const Problem& previous, const Values& values) const;

  // Whether a file seems to be this workload's. The default goes by `extensions`; an override may read the first bytes.
  [[nodiscard]] virtual bool recognises(const std::filesystem::path& path) const;

  // The values with which the window opens a file. By default, just its path as the input parameter.
  [[nodiscard]] virtual Values values_to_open(const std::string& path) const;

  // The step at which a command stops. A workload may search for an earlier one than the problem's last, and then calls
  // `reached` with each step that the search gets to.
  [[nodiscard]] virtual std::int64_t stopping_step(const Problem& problem, Context& /*context*/,
                                                   const std::function<void(std::int64_t)>& /*reached*/) const {
    return problem.last_step.value_or(problem.first_step);
  }

  // Writes the state that an evolving run starts from.
  virtual void seed(const Problem& /*problem*/, Run& /*run*/, Context& /*context*/) const {}

  // One number for each of `readings`, from the run's present state. It is called after every round of steps.
  [[nodiscard]] virtual std::vector<double> take_readings(const Run& /*run*/, Context& /*context*/) const { return {}; }

  // Copies to the host whatever the workload's own panels show of a run, in a type of the workload's choosing. The
  // window's thread cannot touch a run, and gets this as PaneStatus::digest instead.
  [[nodiscard]] virtual std::any digest(const Run& /*run*/, Context& /*context*/) const { return {}; }

  // Paints what `view` sees of a run. The canvas is where the run is, on the host or on the device, so a painter that
  // is written with for_each() serves both.
  virtual void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const = 0;

  // How many lines paint() draws over the picture. If there are any, it must fill in the canvas's depths too.
  [[nodiscard]] virtual int line_count(const View& /*view*/) const { return 0; }

  // The region that the camera moves over.
  [[nodiscard]] virtual Region world(const Run& run) const { return run.bounds(0); }

  // The part of the world that --screenshot shows when there is no window.
  [[nodiscard]] virtual Region subject(const Problem& /*problem*/, const Run& run, Context& /*context*/) const {
    return world(run);
  }

  // The part of the world that the window starts on.
  [[nodiscard]] virtual Region opening_view(const Problem& /*problem*/, const Run& run) const { return world(run); }

  // With `world_is_field`: which plane of the first field the picture shows, so that hovering reads the same one.
  [[nodiscard]] virtual std::int64_t shown_plane(const Problem& /*problem*/, const View& /*view*/) const { return 0; }

  // What the workload's command prints about a finished run. The keys are promised to users, as the fields of --json.
  [[nodiscard]] virtual Json report(const Problem& problem, const Run& run, Context& context) const = 0;

 private:
  Description description_;
};

}  // namespace warpscope
