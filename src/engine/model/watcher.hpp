#pragma once

#include <functional>
#include <memory>

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// Paints one pane with pictures that depend on the steps before the present one.
class Watcher {
 public:
  Watcher() = default;
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  virtual ~Watcher() = default;

  // The pane does so many steps before each picture one at a time, and may fuse the others.
  [[nodiscard]] virtual std::int64_t steps_seen() const = 0;
  // Called after each of those steps, before the first, and after an edit.
  virtual void observe(const Run& run, const View& view, Context& context) = 0;
  // In place of Workload::paint. The canvas is on the run's side.
  virtual void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const = 0;
};

using WatcherMaker = std::function<std::unique_ptr<Watcher>()>;

}  // namespace warpscope
