// A session's pictures, and the watchers that some of them need.

#include <algorithm>

#include "core/stopwatch.hpp"
#include "engine/compare/difference_map.hpp"
#include "engine/data/paint_across.hpp"
#include "engine/session/session.hpp"

namespace warpscope {

void Session::set_watchers(WatcherMaker make) {
  make_watcher_ = std::move(make);
  renew_watchers();
  for (Pane& pane : panes_) watch(pane);
  ++revision_;
}

void Session::renew_watchers() {
  for (Pane& pane : panes_) pane.watcher.reset();
}

void Session::watch(Pane& pane) {
  if (!make_watcher_ || watched_view_.size.x == 0) return;
  if (!pane.watcher) pane.watcher = make_watcher_();
  const Stopwatch stopwatch;
  pane.watcher->observe(pane.runner.run(), watched_view_, context_);
  context_.finish(pane.runner.run().where());
  pane.watching_seconds = stopwatch.seconds();
}

// With equal time, any step may turn out to be the last before a picture.
std::int64_t Session::next_stop(const Pane& pane) const {
  if (!pane.watcher) return pane.target;
  const std::int64_t next = pane.runner.step() + 1;
  return round_timed_ ? next : std::max(next, pane.target - pane.watcher->steps_seen());
}

void Session::paint(const View& view, std::span<const Canvas> canvases, std::span<const std::size_t> shown) {
  picture_owed_ = false;
  if (canvases.empty() || panes_.empty()) return;
  const Stopwatch stopwatch;
  watched_view_ = view;
  for (Pane& pane : panes_) {
    if (!pane.watcher) watch(pane);
  }
  // A request may be older than the last change of panes.
  const auto pane_for = [&](std::size_t slot) -> const Pane& {
    return panes_[std::min(slot < shown.size() ? shown[slot] : slot, panes_.size() - 1)];
  };
  if (view.difference) {
    paint_map(view, canvases[0], pane_for(0), pane_for(1));
    overheads_.painting += stopwatch.seconds();
    return;
  }
  for (std::size_t i = 0; i < canvases.size(); ++i) {
    if (const Pane& pane = pane_for(i); pane.watcher) {
      paint_across(pane.runner.run().where(), canvases[i], context_,
                   [&](const Canvas& at_home) { pane.watcher->paint(pane.runner.run(), view, at_home, context_); });
    } else {
      pane_for(i).runner.paint(view, canvases[i]);
    }
  }
  overheads_.painting += stopwatch.seconds();
}

void Session::paint_map(const View& view, const Canvas& canvas, const Pane& first, const Pane& second) {
  const bool has_picture = workload_.about().world_is_field;
  if (has_picture) first.runner.paint(view, canvas);
  paint_difference(*problem_, first.runner.run(), second.runner.run(), placements(), view, canvas, has_picture,
                   context_);
}

}  // namespace warpscope
