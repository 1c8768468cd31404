// The part of Workspace that keeps the Warps view and the engine's replays in step.

#include <algorithm>

#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

void Workspace::show_warps(bool open) {
  if (open == warps.open) return;
  warps = {.open = open};
  if (open) {
    before_warps_ = {view, snapshot_->running};
    wants_warp_in_view_ = true;
    pause_for_warps();
    return;
  }
  if (!before_warps_) return;
  view.centre = before_warps_->view.centre;
  view.scale = before_warps_->view.scale;
  if (before_warps_->running) engine_.post([](Session& session) { session.set_running(true); });
}

// A result that has not been begun gets its first step, so that there is a picture.
void Workspace::pause_for_warps() {
  engine_.post([](Session& session) {
    const Snapshot now = session.snapshot();
    if (!now.running || now.panes.empty()) return;
    const bool is_blank = !session.workload().stepping().has_result(*now.problem, now.panes.front().step);
    session.step(is_blank ? 1 : 0);
  });
}

void Workspace::choose_warp(Point item) {
  warps.item = item;
  warps.warps_on = 0;
  pause_for_warps();
  constexpr double least_pixels_an_item = 2;
  wants_warp_in_view_ = view.scale < least_pixels_an_item && !ui_->draws_warps();
}

void Workspace::step_warp(int steps) {
  if (const std::shared_ptr<const WarpReplay>& replay = snapshot_->panes[chosen_pane].warps.replay)
    warps.step(*replay, steps);
}

std::optional<Point> Workspace::item_at(glm::dvec2 point) const {
  return ui_->draws_warps() ? ui_->item_at(*this, point) : place_items_of(chosen_pane).element_at(point);
}

void Workspace::bring_warp_into_view(const WarpReplay& replay) {
  const Placement placement = place_items_of(chosen_pane);
  Region place = ui_->warp_place(*this, replay);
  if (place.empty() && placement.in_picture && warps.item) {
    constexpr std::int64_t narrowest = 44;
    constexpr std::int64_t widest = 160;
    Region warp = replay.owner ? replay.owner->warp_part : Region{};
    if (warp.empty() || warp.width > widest) warp = {warps.item->x, warps.item->y, 1, 1};
    const std::int64_t side = std::max(narrowest, warp.width + warp.width / 4);
    place = {warp.x + (warp.width - side) / 2, warp.y + (warp.height - side) / 2, side, side};
  }
  if (!place.empty()) view.fit(place);
}

void Workspace::update_warps() {
  std::vector<WarpChoice> choices;
  if (warps.open && !gpu_lost()) {
    const Region items = snapshot_->panes[chosen_pane].decomposition.items;
    if (warps.item && !items.contains(*warps.item)) {
      warps.item.reset();
      wants_warp_in_view_ = true;
    }
    if (!warps.item && view.size.x > 0) warps.item = item_at(view.centre);
    const Point item = warps.item.value_or(Point{items.x + items.width / 2, items.y + items.height / 2});
    if (view.size.x > 0) warps.item = item;
    for (std::size_t pane = 0; pane < snapshot_->panes.size(); ++pane)
      choices.push_back({item, warps.warps_on, warps.kernels[pane], ui_->shown_step(*this)});
    if (snapshot_->running) return;
  }
  if (choices != warp_choices_) {
    warp_choices_ = choices;
    ++warp_choices_posted_;
    engine_.post_latest(
        "warps", [choices, number = warp_choices_posted_](Session& session) { session.choose_warps(choices, number); });
  }
  const std::shared_ptr<const WarpReplay>& replay = snapshot_->panes[chosen_pane].warps.replay;
  if (!warps.open || !replay || awaits_warps()) return;
  if (std::exchange(wants_warp_in_view_, false)) bring_warp_into_view(*replay);
  warps.play(*replay);
}

bool Workspace::awaits_warps() const {
  return snapshot_->replaying || snapshot_->warp_choice_number != warp_choices_posted_;
}

}  // namespace warpscope::ui
