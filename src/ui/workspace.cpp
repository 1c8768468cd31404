#include "ui/workspace.hpp"

#include <algorithm>

#include "render/window.hpp"

namespace warpscope::ui {

Workspace::Workspace(const WorkloadEntry& entry, const gpu::Probe& probe, render::DisplayPath path)
    : workload_(*entry.workload),
      probe_(probe),
      path_(path),
      ui_(entry.make_ui()),
      hardware_{hardware_name(probe, Where::host), hardware_name(probe, Where::device)},
      presets_(workload_.presets(probe.device ? Where::device : Where::host)),
      snapshot_(std::make_shared<const Snapshot>()),
      engine_(workload_, probe, render::Window::wake) {}

void Workspace::refresh() {
  constexpr double good_news_seconds = 5;
  take_pictures();
  snapshot_ = engine_.snapshot();
  if (auto news = engine_.take_notice()) show(std::move(*news));
  if (notice && !notice->error && notice_age_.seconds() > good_news_seconds) notice.reset();
  if (!loaded()) return;

  chosen_pane = std::min(chosen_pane, snapshot_->panes.size() - 1);
  ui_->update(*this);
  const std::int64_t step = snapshot_->panes.front().step;
  if (snapshot_->running) {
    picture_rate_.observe(pictures_shown_);
    step_rate_.observe(step);
  } else {
    picture_rate_.restart(pictures_shown_);
    step_rate_.restart(step);
  }
}

// A CUDA error that ends the pictures must not end the window.
void Workspace::take_pictures() {
  if (!lent_ || engine_.painting()) return;
  lent_ = false;
  try {
    for (render::Surface& each : surfaces_) each.take_back();
    painted_view_ = lent_view_;
    ++pictures_shown_;
  } catch (const MachineError& error) {
    display_failed_ = true;
    show({describe(error), true});
  }
}

void Workspace::request_pictures() {
  if (lent_ || display_failed_ || !loaded() || view.size.x <= 0 || view.size.y <= 0 || up_to_date()) return;
  const std::size_t count = snapshot_->panes.size();
  try {
    while (surfaces_.size() > count) surfaces_.pop_back();
    while (surfaces_.size() < count) surfaces_.emplace_back(path_);
    std::vector<Canvas> canvases;
    canvases.reserve(count);
    for (render::Surface& each : surfaces_) canvases.push_back(each.lend(view.size, workload_.line_count(view)));
    lent_ = true;
    lent_view_ = view;
    engine_.request_pictures(view, std::move(canvases));
  } catch (const MachineError& error) {
    display_failed_ = true;
    show({describe(error), true});
  }
}

bool Workspace::up_to_date() const {
  return !lent_ && view == painted_view_ && surfaces_.size() == snapshot_->panes.size() &&
         engine_.painted_revision() >= snapshot_->revision && !snapshot_->working;
}

bool Workspace::busy() const { return lent_ || engine_.opening() || (notice && !notice->error); }

const render::Surface* Workspace::surface(std::size_t pane) const {
  return pane < surfaces_.size() && surfaces_[pane].has_picture() ? &surfaces_[pane] : nullptr;
}

// A restart that shows the same thing, such as a new seed, leaves the camera alone.
void Workspace::resize_view(glm::ivec2 size) {
  const bool resized = std::exchange(view.size, size) != size;
  const std::pair framing{snapshot_->bounds, snapshot_->opening_view};
  if (framing != framing_) {
    framing_ = framing;
    view.fit(snapshot_->opening_view);
    fitted_view_.reset();
    if (snapshot_->opening_view == snapshot_->bounds) fitted_view_ = view;
  }
  // A view of the whole field stays one when the panes change size.
  if (resized && fitted_view_ && fitted_view_->centre == view.centre && fitted_view_->scale == view.scale) fit();
}

void Workspace::fit() {
  if (!loaded()) return;
  view.fit(snapshot_->bounds);
  fitted_view_ = view;
}

void Workspace::toggle_running() {
  engine_.post([](Session& session) { session.set_running(!session.running()); });
}

void Workspace::step() {
  engine_.post([](Session& session) { session.step(1); });
}

void Workspace::reset() {
  engine_.post([](Session& session) { session.reset(); });
}

void Workspace::set_pace(const Pace& pace) {
  engine_.post([pace](Session& session) { session.set_pace(pace); });
}

void Workspace::scale_speed(double factor) {
  engine_.post([factor](Session& session) { session.set_pace(session.pace().scaled(factor)); });
}

void Workspace::open_file(const std::string& path) {
  notice.reset();
  engine_.open(workload_.values_to_open(path));
}

void Workspace::show(Notice new_notice) {
  notice = std::move(new_notice);
  notice_age_ = {};
}

}  // namespace warpscope::ui
