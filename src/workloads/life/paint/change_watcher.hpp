#pragma once

#include <optional>

#include "engine/model/watcher.hpp"
#include "workloads/life/paint/changes.hpp"

namespace warpscope::life {

// Colours a pane by age or activity. It watches only the cells in view and a margin round them, so its memory does not
// depend on the board's size.
class ChangeWatcher final : public Watcher {
 public:
  [[nodiscard]] std::int64_t steps_seen() const override { return Changes::depth; }
  void observe(const Run& run, const View& view, Context& context) override;
  void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const override;

  [[nodiscard]] std::int64_t bytes() const { return memory_.bytes(); }

 private:
  void follow_view(const View& view, Where where, const Context& context);

  Memory memory_;
  ChangeMap change_map_;
  std::optional<std::int64_t> generation_;  // the generation that was observed last
};

}  // namespace warpscope::life
