#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/compare/compare.hpp"
#include "engine/compare/placement.hpp"
#include "engine/model/decomposition.hpp"
#include "engine/model/workload.hpp"
#include "engine/scene/pace.hpp"
#include "engine/scene/scene.hpp"
#include "engine/session/reading_log.hpp"

namespace warpscope {

struct PaneStatus {
  Candidate candidate;
  std::int64_t step = 0;
  std::optional<double> seconds_per_step;
  std::optional<Difference> difference;  // from the first pane, when the two were last level in lockstep
  bool waiting = false;                  // for a kernel to compile
  ReadingLog readings;
  std::any digest;
  Decomposition decomposition;
  std::vector<std::optional<double>> values;  // of the probed elements
  std::string failure;                        // see Run::failure()
};

// The seconds that have gone on other things than the steps, so far.
struct Overheads {
  double painting = 0;
  double comparing = 0;  // and taking the panes' readings
  double interop = 0;    // mapping and unmapping, which only the window knows of
};

// All that the window knows of a session at one moment. It never changes once it is made.
struct Snapshot {
  std::int64_t revision = 0;               // goes up whenever the pictures would change
  std::shared_ptr<const Problem> problem;  // null until one is loaded
  Region bounds;                           // that the camera moves over
  Region opening_view;
  std::vector<PaneStatus> panes;  // the first is the baseline
  Pace pace;
  bool running = false;
  bool working = false;  // more steps are on their way
  bool pauses_at_difference = false;
  std::optional<std::int64_t> paused_by_difference;  // at this step
  bool edited = false;                               // the settings and the step do not give this state
  std::vector<Placement> placements;                 // of the baseline's fields
  std::vector<ElementAt> probed;
  std::shared_ptr<const Scene> loaded_scene;  // the window's part of the scene that was loaded last
  std::int64_t loads = 0;                     // goes up with each problem that is started
  bool unsaved = false;                       // the state has edits that no file has
  bool can_undo = false;
  bool can_redo = false;
  Overheads overheads;
};

// Null if that field is not in the world.
const Placement* placement_of(const Snapshot& snapshot, const std::string& field);
// Where in the world a pane first differs from the baseline.
std::optional<glm::dvec2> first_difference(const Snapshot& snapshot, std::size_t pane);

// The session's part of a scene, less its edited states. A problem must be loaded.
Scene scene_of(const Workload& workload, const Snapshot& snapshot);

}  // namespace warpscope
