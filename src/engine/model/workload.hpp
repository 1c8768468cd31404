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

// A workload's ready-made jobs. `where` says whether the host or the device will do the work, so that sizes can suit
// it.
struct JobLists {
  // The window's list of setups. It opens on the first.
  std::vector<Job> (*presets)(Where where) = nullptr;

  // What `bench` times when it is given no job.
  std::vector<Job> (*bench)(Where where) = nullptr;

  // What `verify` checks: awkward cases that `reference` computes quickly. Each must have a last step.
  std::vector<Job> (*verify)() = nullptr;

  // One such case that resembles `problem`. A race checks each candidate on it before timing it.
  Values (*small_like)(const Problem& problem) = nullptr;

  // Cases that resemble `problem`, from tiny to far beyond a GPU's L2, each with about four times the items of the
  // last.
  std::vector<Job> (*size_sweep)(const Problem& problem) = nullptr;
};

// A file that a run can be saved to. It becomes a flag of the workload's command, and a choice under File > Save.
struct Output {
  std::string flag = "out";  // without its dashes
  std::string help = "Save the result";

  // Throws BadInput if save() would refuse a file of this name. It is asked before the run. By default any will do.
  void (*check_name)(const std::filesystem::path& path) = [](const std::filesystem::path& /*path*/) {};

  std::function<void(const Problem&, const Run&, const std::filesystem::path&, Context&)> save;
};

// A number that sums up a state, and that the window plots.
struct Reading {
  std::string name;
  std::string unit;
};

// One computation with its implementations: all that the engine, the window and the command line know of it.
class Workload {
 public:
  struct Description {
    std::string name;  // of its command
    std::string title;
    std::string summary;
    std::string step_name;         // "generation"
    std::string rate_unit;         // "cell-updates/s"
    std::string item_name;         // "cell": what a Decomposition shares out
    gpu::Arithmetic arithmetic{};  // what a Cost counts
    const Stepping* stepping = &one_shot();
    bool joins_steps = false;       // they do not follow from each other, but a launch may take several
    bool panes_look_alike = false;  // a picture shows the problem, whichever run paints it
    // Whether the world is the fields and the items themselves, one unit each. A field that is taller than the world is
    // planes of its height, one under another.
    bool world_is_field = false;
    std::vector<Reading> readings;        // the numbers that take_readings() returns
    std::vector<std::string> extensions;  // of the files that it opens; "/" for a folder
    std::vector<Parameter> parameters;
    std::vector<Parameter> look;                  // all that View::look may hold; a scene saves it
    std::vector<Implementation> implementations;  // `reference` first
    JobLists jobs;
    std::vector<Output> outputs;  // the result, with the flag `out`, comes first
    EmbeddedFiles files;          // holds each implementation's `sources`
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

  // False for an implementation that was added to a pane from outside, such as a user's kernel.
  [[nodiscard]] bool lists(const Implementation& implementation) const;

  // The first parameter with that role, or null.
  [[nodiscard]] const Parameter* parameter(Parameter::Role role) const;

  // Checks the values, reads the files that they name, and throws BadInput. Any thread may call it.
  [[nodiscard]] virtual std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const = 0;
  // Like prepare(), but may reuse what `previous` read.
  [[nodiscard]] virtual std::shared_ptr<const Problem> adjust(const Problem& previous, const Values& values) const;
  // Whether a file seems to be one of its own: by default, from the extension. It may look at the first bytes.
  [[nodiscard]] virtual bool recognises(const std::filesystem::path& path) const;
  // What a file starts with when it is opened in the window.
  [[nodiscard]] virtual Values values_to_open(const std::string& path) const;

  // Writes the state that an evolving run starts from.
  virtual void seed(const Problem& /*problem*/, Run& /*run*/, Context& /*context*/) const {}
  [[nodiscard]] virtual std::vector<double> take_readings(const Run& /*run*/, Context& /*context*/) const { return {}; }
  // Results on the host, of the workload's own type, for its panels.
  [[nodiscard]] virtual std::any digest(const Run& /*run*/, Context& /*context*/) const { return {}; }
  // The canvas is on the run's side.
  virtual void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const = 0;
  // How many lines it draws over the picture. With any, the canvas has depths too.
  [[nodiscard]] virtual int line_count(const View& /*view*/) const { return 0; }
  // What the camera moves over, the part of that which a saved picture shows, and the part that the window starts on.
  [[nodiscard]] virtual Region world(const Run& run) const { return run.bounds(0); }
  [[nodiscard]] virtual Region subject(const Problem& /*problem*/, const Run& run, Context& /*context*/) const {
    return world(run);
  }
  [[nodiscard]] virtual Region opening_view(const Problem& /*problem*/, const Run& run) const { return world(run); }
  // Which plane of the first field the picture shows, if the world is the field.
  [[nodiscard]] virtual std::int64_t shown_plane(const Problem& /*problem*/, const View& /*view*/) const { return 0; }

  // The fields of the command's JSON.
  [[nodiscard]] virtual Json report(const Problem& problem, const Run& run, Context& context) const = 0;

 private:
  Description description_;
};

}  // namespace warpscope
