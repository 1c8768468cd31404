#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/parameter.hpp"
#include "engine/data/band.hpp"
#include "engine/data/memory.hpp"
#include "gpu/l2_flusher.hpp"
#include "gpu/trace.hpp"

namespace warpscope {

class Context;
struct Decomposition;
struct KernelArray;

// A two-dimensional array that a run computes, such as Life's board. Implementations are compared field by field.
struct Field {
  std::string name;
  ElementType type = ElementType::bit();

  // Two values agree if they are no further apart than `tolerance`, plus `relative_tolerance` of the larger magnitude.
  double tolerance = 0;
  double relative_tolerance = 0;

  // The share of the elements that may disagree while the field still counts as agreeing. It is for chaotic systems,
  // in which rounding alone can send a few elements far apart.
  double strays = 0;

  [[nodiscard]] bool exact() const { return tolerance == 0 && relative_tolerance == 0; }
};

// The input of a computation, checked and loaded into host memory. Workload::prepare() makes it, and it never changes
// afterwards, so all panes and threads share one. A workload derives its own type, to add its data.
struct Problem {
  Problem() = default;
  Problem(const Problem&) = default;
  Problem& operator=(const Problem&) = default;
  virtual ~Problem() = default;

  // The value of every parameter that applies, those that a file supplied included. Scenes save these, so preparing
  // them must give the same problem again.
  Values settings;

  // Every file that was read to make it; for a folder, the files in it that were used. No output may overwrite one,
  // and a scene notices if one changes.
  std::vector<std::filesystem::path> input_files;

  // Shown to the user before the run.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  // Why a command refuses it, if one does. The window still opens it, since the settings can be changed there.
  std::string objection;

  std::vector<Field> fields;

  // The work of one step, in items: cells, rays or pixels. Slices and rates are measured in items.
  double items_per_step = 0;

  std::int64_t first_step = 0;
  std::optional<std::int64_t> last_step;  // a one-shot result is complete at this step, and an evolving run pauses

  // Whether the fields have no edges, and grow as needed. They then have no fixed number of elements, so items_per_step
  // is only the number of parts into which a step can be cut. See BoundsPolicy.
  bool unbounded = false;

  Point shown_origin;  // the coordinates that the user knows element (0, 0) by

  bool opens_alone = false;                // the window opens it in one pane, with the fastest implementation
  std::vector<std::string> idle_settings;  // the names of settings that have no effect at present, and get no control
};

// What one call of Run::advance() did.
struct Progress {
  std::int64_t items = 0;
  bool waiting = false;  // it cannot go on until something in the background is ready, such as a compiled kernel
};

// What Run::time() measured, in seconds.
struct WorkTime {
  double computing = 0;  // the time that counts for the implementation
  double elapsed = 0;    // the same, plus any copies to and from another process
};

// The work of one step, for the roofline. The simulator counts it. In a report of the first release, a model gave it.
struct Cost {
  double bytes = 0;       // moved to and from global memory, with each byte counted once in a launch
  double operations = 0;  // instructions of the workload's kind of arithmetic, summed over the threads
  std::string model;      // a sentence that tells the user how they were counted
  std::optional<std::array<double, 3>> instructions;  // likewise for each gpu::Arithmetic, if they were counted
};

// One implementation at work on one problem. It owns the memory for the problem's fields, in whatever layout suits it.
// The engine sees that memory only through read() and write(), which use the common layout of a Band. So any two runs
// can be compared, and one can take over from another.
//
// Derive from BaseRun, which supplies where(), step() and set_step(). The engine uses a run like this:
//
//   workload.seed(problem, run, context);
//   run.set_step(problem.first_step);
//   while (run.step() < target) run.advance(target, max_items);    // it may paint, compare or cancel between calls
//   const Band result = run.read(0, region, scratch);
//
// A run on the device enqueues all its work in the context's stream, and need not wait for it before returning.
class Run {
 public:
  Run() = default;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  // Whether its bands are in host or in device memory.
  [[nodiscard]] virtual Where where() const = 0;

  // Computes one slice of the work towards step `target`, and returns so that the caller can draw or cancel. A slice
  // is about `max_items` items, but never less than the smallest launch. A step may take several slices, and a slice
  // may hold several steps.
  virtual Progress advance(std::int64_t target, std::int64_t max_items) = 0;

  // The number of the last complete step. While the next is partly done, read() still gives this step's state.
  [[nodiscard]] virtual std::int64_t step() const = 0;

  // Declares that the fields hold this step, and drops any step that is partly done. It computes nothing.
  virtual void set_step(std::int64_t step) = 0;

  // The rectangle that a field covers. Here and below, `field` is an index into Problem::fields.
  [[nodiscard]] virtual Region bounds(std::size_t field) const = 0;

  // Part of a field, as a band in the memory that where() names. If the run's own layout fits, the band may point into
  // the run, and is valid until the run changes. Otherwise the run converts the region into `scratch`.
  [[nodiscard]] virtual Band read(std::size_t field, const Region& region, Scratch& scratch) const = 0;

  // Overwrites part of a field. The band is in the memory that where() names. A band of bits ends on a whole word, or
  // at the field's right edge.
  virtual void write(std::size_t field, const Band& band) = 0;

  // Takes new live parameters or knobs, and keeps the state. Returns false, having changed nothing, if it cannot: the
  // engine then makes a new run.
  virtual bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) = 0;

  // Which block and thread computes each item, with the present knobs. "Show the work" draws this.
  [[nodiscard]] virtual Decomposition decomposition() const = 0;

  // The arrays that the next launch will use, so that the Warps view can say what an address is.
  [[nodiscard]] virtual std::vector<KernelArray> arrays() const;

  // For a kernel that draws its work from a queue, and is about to be launched: the entry that is nearest to an item.
  [[nodiscard]] virtual std::uint32_t queue_entry_near(Point /*item*/) const { return 0; }

  // If the problem or a knob calls for a general form in place of the teaching kernel, what does: "a coating".
  [[nodiscard]] virtual std::string general_form() const { return {}; }

  // The next four are for fields that have no edges, or are mostly zeros. Other runs keep the defaults.

  // True if the bounds change as the run goes on. They may then be negative, and they cover whole words. read() and
  // write() must take any region: what is not stored reads as zeros, and a write makes room or throws OutOfRoom.
  [[nodiscard]] virtual bool unbounded() const { return false; }

  // Regions outside which the field is all zeros. They cover whole words, and are in the form that unite() returns.
  [[nodiscard]] virtual std::vector<Region> occupied(std::size_t field) const { return {bounds(field)}; }

  // The same, but it may leave out those that lie outside `region`.
  [[nodiscard]] virtual std::vector<Region> occupied_in(std::size_t field, const Region& /*region*/) const {
    return occupied(field);
  }

  // Sets the field to zeros, ready for writes within `room`. Returns false if the run has no quicker way to do that
  // than to be written all over, which wipe() then does.
  virtual bool clear(std::size_t /*field*/, const Region& /*room*/) { return false; }

  // The next three are for a run whose state may be far too large to read as bands. The engine then copies, compares
  // and saves the run's own compressed form. Other runs keep the defaults.

  [[nodiscard]] virtual bool is_compressed() const { return false; }

  // The whole state, if is_compressed(). Equal states give equal bytes.
  [[nodiscard]] virtual std::string compressed() const { return {}; }

  // Replaces the state with what compressed() gave in any run of the workload. Throws BadInput if the bytes are
  // damaged, or if this run cannot take them.
  virtual void restore(std::string_view compressed);

  // The last five are for a run whose kernels are in another process. Other runs keep the defaults.

  // Each calls `work`, which calls advance(), and measures it. By default that is done with CUDA events in the
  // context's stream, or on the host with the clock.
  virtual WorkTime time(const std::function<void()>& work, Context& context);
  virtual gpu::Trace record_trace(const std::function<void()>& work, Context& context);

  // The text of its kernels, which is in no embedded file.
  [[nodiscard]] virtual std::string users_source() const { return {}; }

  // Makes the next work start with an empty L2 cache.
  virtual void flush_l2(gpu::L2Flusher& flusher, Context& context);

  // Why the run has stopped computing, as after a crash in a user's kernel; empty while all is well. A run that has
  // failed still counts its steps, so that the other panes can go on in lockstep.
  [[nodiscard]] virtual std::string failure() const { return {}; }
};

}  // namespace warpscope
