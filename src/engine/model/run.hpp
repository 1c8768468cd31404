#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "engine/data/band.hpp"
#include "engine/data/memory.hpp"
#include "gpu/l2_flusher.hpp"
#include "gpu/trace.hpp"

namespace warpscope {

class Context;
struct Decomposition;

// An array that a run computes, and that implementations must agree on.
struct Field {
  std::string name;
  ElementType type = ElementType::bit();
  // Two values agree if they are no further apart than `tolerance` plus `relative_tolerance` of the larger magnitude.
  double tolerance = 0;
  double relative_tolerance = 0;
  double strays = 0;  // the field agrees if no more than this share of its elements differ

  [[nodiscard]] bool exact() const { return tolerance == 0 && relative_tolerance == 0; }
};

// Immutable input on the host, shared by the panes. Each workload derives its own.
struct Problem {
  Problem() = default;
  Problem(const Problem&) = default;
  Problem& operator=(const Problem&) = default;
  virtual ~Problem() = default;

  // Every parameter that applies, those that came from a file included. Preparing them gives this problem again.
  Values settings;
  std::vector<std::string> notes;  // what the user should know before it runs
  std::vector<std::string> warnings;
  std::vector<Field> fields;
  double items_per_step = 0;
  std::int64_t first_step = 0;
  std::optional<std::int64_t> last_step;  // a one-shot result is complete here; an evolving one pauses

  // Its fields have no edges. The work of a step then depends on the state and on the implementation, so an item is a
  // fixed share of a step, and rates are given in steps.
  bool unbounded = false;
  bool opens_alone = false;                // in one pane, with the fastest implementation
  std::vector<std::string> idle_settings;  // that have no effect at present, and get no control
};

struct Progress {
  std::int64_t items = 0;  // of the work that this slice did
  bool waiting = false;    // for something in the background, such as a compiler
};

struct WorkTime {
  double computing = 0;  // the seconds that count for the implementation
  double elapsed = 0;    // the same, plus any copies to and from another process
};

// What one step takes, counted by a model and not measured.
struct Cost {
  double bytes = 0;       // to and from global memory, each once
  double operations = 0;  // instructions of the workload's kind of arithmetic, counted for each thread
  std::string model;      // how they were counted, in a sentence
};

// One implementation at work on one problem. Its memory layout is private. Device work goes through the context's
// stream, and may still be running when a call returns.
class Run {
 public:
  Run() = default;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  [[nodiscard]] virtual Where where() const = 0;

  // Works towards step `target` for about `max_items`, and for the least that it can if that is more.
  virtual Progress advance(std::int64_t target, std::int64_t max_items) = 0;

  // The last step that is complete. read() gives that step's state, also between two slices of the next.
  [[nodiscard]] virtual std::int64_t step() const = 0;
  // Renumbers the present state, and drops a step that is partly done.
  virtual void set_step(std::int64_t step) = 0;

  // `field` indexes Problem::fields.
  [[nodiscard]] virtual Region bounds(std::size_t field) const = 0;
  // A view of the run's own memory, or a conversion into `scratch`, on the run's side.
  [[nodiscard]] virtual Band read(std::size_t field, const Region& region, Scratch& scratch) const = 0;
  // The band is on the run's side. A band of bits ends on a whole word or at the field's right edge.
  virtual void write(std::size_t field, const Band& band) = 0;

  // Its bounds then change as it runs. They may be negative, and hold whole words. read() and write() take any region:
  // what is not stored reads as zeros, and a write makes room, or throws OutOfRoom.
  [[nodiscard]] virtual bool unbounded() const { return false; }
  // The parts of the field beyond which it is all zeros, in the form that unite() gives. They hold whole words.
  [[nodiscard]] virtual std::vector<Region> occupied(std::size_t field) const { return {bounds(field)}; }
  // Sets the field to zeros, before parts of `room` are written. False if that takes a write to all of it: see wipe().
  virtual bool clear(std::size_t /*field*/, const Region& /*room*/) { return false; }

  // Takes over new live parameters or knobs and keeps the state. False if that needs a new run.
  virtual bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) = 0;

  // How it divides a step, with its present knobs.
  [[nodiscard]] virtual Decomposition decomposition() const = 0;
  // Of an average step among those done. Only a run on the device needs one.
  [[nodiscard]] virtual Cost cost() const { return {}; }

  // These three measure the calls of advance() that `work` makes. By default they use the context's stream on the
  // device, and the clock on the host. A run overrides them only if its kernels run in another process.
  virtual WorkTime time(const std::function<void()>& work, Context& context);
  virtual gpu::Trace record_trace(const std::function<void()>& work, Context& context);
  virtual void flush_l2(gpu::L2Flusher& flusher, Context& context);  // before the next work

  // Why the run has stopped computing, as after a crash in a user's kernel; empty while all is well. A run that has
  // failed still counts its steps, so that the other panes can go on in lockstep.
  [[nodiscard]] virtual std::string failure() const { return {}; }
};

}  // namespace warpscope
