// The panes' pictures, and the watchers that some of them need.

#include "engine/compare/difference_map.hpp"
#include "engine/data/paint_across.hpp"
#include "engine/session/pane_set.hpp"

namespace warpscope {

void PaneSet::set_watchers(WatcherMaker make) {
  make_watcher_ = std::move(make);
  forget_watched_steps();
  for (Pane& pane : panes_) watch(pane);
  ++revision_;
}

void PaneSet::forget_watched_steps() {
  for (Pane& pane : panes_) pane.watcher.reset();
}

void PaneSet::watch(Pane& pane) {
  if (!make_watcher_ || watched_view_.size.x == 0) return;
  if (!pane.watcher) pane.watcher = make_watcher_();
  const double start = clock_();
  pane.watcher->observe(pane.runner.run(), watched_view_, context_);
  context_.finish(pane.runner.run().where());
  pane.watching_seconds = clock_() - start;
}

void PaneSet::choose_opening_view() { opening_view_ = workload_.opening_view(*problem_, baseline().run()); }

std::vector<Placement> PaneSet::placements() const {
  const Run& run = panes_.front().runner.run();
  std::vector<Region> fields(problem_->fields.size());
  for (std::size_t field = 0; field < fields.size(); ++field) fields[field] = run.bounds(field);
  return place_fields(fields, workload_.about().world_is_field, workload_.world(run), opening_view_);
}

void PaneSet::paint(const View& view, std::span<const Canvas> canvases, std::span<const std::size_t> shown) {
  if (canvases.empty() || panes_.empty()) return;
  watched_view_ = view;
  for (Pane& pane : panes_) {
    if (!pane.watcher) watch(pane);
  }
  // The index is clamped, because the request may have been made before some panes were removed.
  const auto pane_for = [&](std::size_t slot) -> const Pane& {
    return panes_[std::min(slot < shown.size() ? shown[slot] : slot, panes_.size() - 1)];
  };
  if (view.difference) {
    paint_map(view, canvases[0], pane_for(0), pane_for(1));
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
}

void PaneSet::paint_map(const View& view, const Canvas& canvas, const Pane& first, const Pane& second) {
  const bool has_picture = workload_.about().world_is_field;
  if (has_picture) first.runner.paint(view, canvas);
  paint_difference(*problem_, first.runner.run(), second.runner.run(), placements(), view, canvas, has_picture,
                   context_);
}

}  // namespace warpscope
