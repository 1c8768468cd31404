#pragma once

#include <any>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <stop_token>
#include <string>
#include <vector>

#include "core/files/embedded.hpp"
#include "core/parameter.hpp"
#include "engine/model/implementation.hpp"
#include "engine/model/run.hpp"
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
    std::string step_name;          // "generation"
    std::string rate_unit;          // "cell-updates/s"
    std::string item_name;          // "cell": what a Decomposition shares out
    gpu::Arithmetic arithmetic{};   // what a Cost counts
    bool evolves = false;           // each step follows from the last state, rather than from the input alone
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
    EmbeddedFiles files;                          // holds each implementation's `sources`
  };

  explicit Workload(Description description) : description_(std::move(description)) {}
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  [[nodiscard]] const Description& about() const { return description_; }
  [[nodiscard]] const Implementation& reference() const { return description_.implementations.front(); }
  // Throws BadInput, listing the names that there are.
  [[nodiscard]] const Implementation& implementation(std::string_view name) const;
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

  // The first preset is what the window opens on. Sizes suit the side that will do the work.
  [[nodiscard]] virtual std::vector<Job> presets(Where where) const = 0;
  [[nodiscard]] virtual std::vector<Job> bench_jobs(Where where) const = 0;
  // Awkward cases that `reference` computes quickly. Each has a last step.
  [[nodiscard]] virtual std::vector<Job> verify_jobs() const = 0;
  // A case like `problem` that `reference` computes quickly. It has a last step.
  [[nodiscard]] virtual Values small_job_like(const Problem& problem) const = 0;
  // Cases like `problem` from tiny to far beyond a GPU's L2, each with about four times the items of the last.
  [[nodiscard]] virtual std::vector<Job> size_sweep(const Problem& problem) const = 0;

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
  // Throws BadInput if save() would refuse a file of this name.
  virtual void check_output_name(const std::filesystem::path& /*path*/) const {}
  virtual void save(const Problem& problem, const Run& run, const std::filesystem::path& path,
                    Context& context) const = 0;
  // The same two for a parameter whose role is `output`.
  virtual void check_further_name(const Parameter& /*output*/, const std::filesystem::path& /*path*/) const {}
  virtual void save_further(const Parameter& /*output*/, const Problem& /*problem*/, const Run& /*run*/,
                            const std::filesystem::path& /*path*/, Context& /*context*/) const {}

 private:
  Description description_;
};

}  // namespace warpscope
