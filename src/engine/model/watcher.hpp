#pragma once

#include <functional>
#include <memory>

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// Paints one pane when its picture depends on earlier steps, as when Life colours cells by their age. A workload's UI
// asks for watchers with Session::set_watchers().
class Watcher {
 public:
  Watcher() = default;
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  virtual ~Watcher() = default;

  // How many of the steps just before a picture it must see. The pane does those one at a time, and may fuse the rest.
  [[nodiscard]] virtual std::int64_t steps_seen() const = 0;
  // Called at the start, after each step that it must see, and after an edit.
  virtual void observe(const Run& run, const View& view, Context& context) = 0;
  // Called in place of Workload::paint(), with the same arguments.
  virtual void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const = 0;
};

using WatcherMaker = std::function<std::unique_ptr<Watcher>()>;

}  // namespace warpscope
